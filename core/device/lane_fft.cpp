#include "core/device/lane_fft.hpp"

#include "core/device/small_dft.hpp"

#include <algorithm>
#include <ranges>
#include <stdexcept>

namespace phasor {
namespace {

/// The largest first, so that what the first stage leaves fits in cache.
std::vector<int> radices_of(int length) {
    std::vector<int> radices;
    for (const int radix : {8, 6, 5, 4, 3, 2}) {
        for (; length % radix == 0 && (radix != 8 || length % 16 != 0 || length % 32 == 0 || length % 3 == 0);
             length /= radix) {
            radices.push_back(radix);
        }
    }
    return length == 1 && !radices.empty() ? radices : throw std::logic_error("no transform of this length");
}

template <int sign, bool scrambles, int radix, class Element>
void butterflies(Element* elements, int count, int span, const Complex<float>* twiddles) {
    const int stride = span / radix;
    for (Element* run = elements; run < elements + count; run += span) {
        for (int place = 0; place < stride; ++place) {
            Lanes<Element, radix> values;
            PHASOR_UNROLL(8)
            for (int leg = 0; leg < radix; ++leg) {
                values[leg] = run[place + leg * stride];
            }
            if constexpr (scrambles) {
                small_dft<sign>(values);
            }
            if (place > 0) {
                PHASOR_UNROLL(8)
                for (int leg = 1; leg < radix; ++leg) {
                    const Complex<float> twiddle = twiddles[place * radix + leg];
                    values[leg] = turned(values[leg], sign < 0 ? twiddle : twiddle.conjugate());
                }
            }
            if constexpr (!scrambles) {
                small_dft<sign>(values);
            }
            PHASOR_UNROLL(8)
            for (int leg = 0; leg < radix; ++leg) {
                run[place + leg * stride] = values[leg];
            }
        }
    }
}

} // namespace

LaneFft::LaneFft(int length) : bins_{0} {
    const std::vector<int> radices = radices_of(length);
    for (int span = length; const int radix : radices) {
        Stage& stage = stages_.emplace_back(Stage{radix, span, std::vector<Complex<float>>(span)});
        for (int index = 0; index < span; ++index) {
            const int place = index / radix;
            const auto root = unit_phasor<double>(-1.0 * place * (index % radix) / span);
            stage.twiddles[index] = {static_cast<float>(root.re), static_cast<float>(root.im)};
        }
        std::vector<int> longer;
        longer.reserve(bins_.size() * radix);
        for (const int bin : bins_) {
            for (int leg = 0; leg < radix; ++leg) {
                longer.push_back(bin + leg * (length / span));
            }
        }
        bins_ = std::move(longer);
        span /= radix;
    }
}

template <bool scrambles>
void LaneFft::run(const Stage& stage, float* lines, int first, int count, FftDirection direction) {
    const auto with = [&](auto radix) {
        if (stage.radix == radix.value) {
            vectorised([&](auto bytes) {
                auto* elements = reinterpret_cast<LaneComplex<bytes.value / sizeof(float)>*>(lines) + first;
                direction == FftDirection::forward
                    ? butterflies<-1, scrambles, radix.value>(elements, count, stage.span, stage.twiddles.data())
                    : butterflies<1, scrambles, radix.value>(elements, count, stage.span, stage.twiddles.data());
            });
        }
    };
    [&]<int... radices>(std::integer_sequence<int, radices...>) {
        (with(std::integral_constant<int, radices>{}), ...);
    }(std::integer_sequence<int, 2, 3, 4, 5, 6, 8>{});
}

// Both go depth first: a run is finished while it is in cache.

void LaneFft::scramble(float* lines, FftDirection direction) const {
    const auto small = std::ranges::find_if(stages_, [](const Stage& stage) { return stage.span <= 256; });
    for (int first = 0; first < stages_.front().span; first += small->span) {
        for (const Stage& stage : stages_) {
            if (first % stage.span == 0) {
                run<true>(stage, lines, first, greater(stage.span, small->span), direction);
            }
        }
    }
}

void LaneFft::unscramble(float* lines, FftDirection direction) const {
    const auto small = std::ranges::find_if(stages_, [](const Stage& stage) { return stage.span <= 256; });
    for (int end = small->span; end <= stages_.front().span; end += small->span) {
        for (const Stage& stage : std::views::reverse(stages_)) {
            if (const int count = greater(stage.span, small->span); end % count == 0) {
                run<false>(stage, lines, end - count, count, direction);
            }
        }
    }
}

} // namespace phasor
