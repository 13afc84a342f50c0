#include "core/formats/arrays/stored_values.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace phasor {
namespace {

constexpr std::size_t cached_numbers = 1 << 16;

double with_true_sign(double number, const std::optional<Range>& range) {
    if (!range) {
        return number;
    }
    const double period = range->high - range->low + 1;
    return number < range->low ? number + period : number > range->high ? number - period : number;
}

/// With its marks as they compare with the stored numbers.
Encoding comparable(Encoding encoding) {
    const auto adjust = [&](double& mark) {
        mark = encoding.is_single ? static_cast<float>(mark) : with_true_sign(mark, encoding.whole_numbers);
    };
    std::ranges::for_each(encoding.blanks, adjust);
    std::erase_if(encoding.blanks, [](double mark) { return std::isnan(mark); });
    adjust(encoding.valid.low);
    adjust(encoding.valid.high);
    return encoding;
}

bool is_blank(double number, const Encoding& encoding) {
    return number < encoding.valid.low || number > encoding.valid.high ||
           std::ranges::find(encoding.blanks, number) != encoding.blanks.end();
}

template <class Real>
void decode_reals(std::span<Real> numbers, const Encoding& encoding) {
    for (Real& stored : numbers) {
        const double number = with_true_sign(stored, encoding.whole_numbers);
        stored = static_cast<Real>(is_blank(number, encoding) ? no_value : number * encoding.scale + encoding.offset);
    }
}

/// The real part carries the mark of no data. If that is zero, a value on the imaginary axis is still data.
template <class Real>
void decode_pairs(std::span<Real> numbers, const Encoding& encoding) {
    for (std::size_t index = 0; index < numbers.size(); index += 2) {
        const double re = with_true_sign(numbers[index], encoding.whole_numbers);
        const double im = with_true_sign(numbers[index + 1], encoding.whole_numbers);
        const bool is_missing = is_blank(re, encoding) && (re != 0 || im == 0);
        numbers[index] = static_cast<Real>(is_missing ? no_value : re * encoding.scale + encoding.offset);
        numbers[index + 1] = static_cast<Real>(is_missing ? no_value : im * encoding.scale + encoding.offset);
    }
}

template <class Real>
void decode_numbers(std::span<Real> numbers, bool is_complex, const Encoding& encoding) {
    const bool has_only_blanks = !encoding.is_scaled() && !encoding.whole_numbers && std::isinf(encoding.valid.low) &&
                                 std::isinf(encoding.valid.high);
    if (has_only_blanks && encoding.blanks.empty()) {
        return;
    }
    if (is_complex) {
        decode_pairs(numbers, encoding);
    } else if (has_only_blanks) { // the usual case, in a loop that the compiler vectorises
        for (const double blank : encoding.blanks) {
            std::ranges::transform(numbers, numbers.begin(),
                                   [=](Real number) { return number == blank ? Real{no_value} : number; });
        }
    } else {
        decode_reals(numbers, encoding);
    }
}

/// Numbers that fit floats and are not scaled go straight to their place.
void read_floats(const StoredValues& stored, const Encoding& encoding, HostArray& array, Progress& progress) {
    const std::size_t per_slice = array.numbers.size() / stored.slices;
    const auto block = greater<std::size_t>(stored.block, 1);
    const std::size_t step = block * divide_up(cached_numbers, block * per_slice);
    for (std::size_t first = 0; first < stored.slices; first += step) {
        const std::size_t count = lesser(step, stored.slices - first);
        const std::span numbers(array.numbers.data() + first * per_slice, count * per_slice);
        stored.read(first, count, true, numbers.data());
        decode_numbers(numbers, stored.is_complex, encoding);
        progress.report(static_cast<double>(first + count) / static_cast<double>(stored.slices));
    }
}

} // namespace

void Narrowing::require_fit() const {
    constexpr double least_with_all_digits = 1e-34;
    /// Beside a peak above this, what is too small for a float is over 150 dB down, even in power.
    constexpr double least_safe_peak = 1e-22;
    if (largest > 0 && largest < least_with_all_digits) {
        throw Error(fmt::format("its largest value is {:.3g}, too small for single precision; scale it", largest));
    }
    if (largest < least_safe_peak && smallest < std::numeric_limits<float>::denorm_min()) {
        throw Error(fmt::format("its values go down to {:.3g}, too small for single precision; scale it", smallest));
    }
    if (std::isinf(static_cast<float>(largest))) {
        throw Error(fmt::format("its values reach {:.3g}, too large for single precision; scale it", largest));
    }
}

void decode(const StoredValues& stored, HostArray& array, Destination destination, Progress& progress) {
    constexpr std::size_t most_numbers = 1 << 24;
    const Encoding encoding = comparable(stored.encoding);
    if ((encoding.is_single || encoding.is_short) && !encoding.is_scaled() && destination == Destination::whole) {
        read_floats(stored, encoding, array, progress);
        return;
    }
    const std::size_t stride = destination == Destination::whole ? 1 : 2;
    const std::size_t per_slice = array.numbers.size() / stride / stored.slices;
    const std::size_t block = std::clamp<std::size_t>(stored.block, 1, divide_up(most_numbers, per_slice));
    const std::size_t step = block * divide_up(cached_numbers, block * per_slice);
    float* out = array.numbers.data() + (destination == Destination::imaginary_part ? 1 : 0);
    std::vector<double> numbers;
    Narrowing narrow;
    for (std::size_t first = 0; first < stored.slices; first += step) {
        const std::size_t count = lesser(step, stored.slices - first);
        numbers.resize(count * per_slice);
        stored.read(first, count, false, numbers.data());
        decode_numbers(std::span(numbers), stored.is_complex, encoding);
        for (std::size_t index = 0; index < numbers.size(); ++index) {
            out[(first * per_slice + index) * stride] = narrow(numbers[index]);
        }
        progress.report(static_cast<double>(first + count) / static_cast<double>(stored.slices));
    }
    narrow.require_fit();
}

} // namespace phasor
