#include "core/formats/arrays/iq_pairs.hpp"

#include "core/formats/arrays/array_readers.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace phasor {
namespace {

struct PartSpread {
    float least = 0;
    float most = 0;
    std::size_t negative = 0;
    std::size_t positive = 0;
    std::array<double, 4> sums{}; ///< of the values to the powers 0 to 3

    void add(float value) {
        double term = 1;
        for (double& sum : sums) {
            sum += std::isfinite(value) ? term : 0;
            term *= value;
        }
        least = value < least ? value : least;
        most = value > most ? value : most;
        negative += value < 0 ? 1 : 0;
        positive += value > 0 ? 1 : 0;
    }
    /// As an intensity is, or nearly all of an image in decibels.
    [[nodiscard]] bool is_one_sided() const { return 20 * lesser(negative, positive) < greater(negative, positive); }
    /// About zero. Amplitudes are not, since their tail is on one side.
    [[nodiscard]] bool is_symmetric() const {
        const double mean = sums[1] / sums[0];
        const double deviation = std::sqrt(sums[2] / sums[0] - mean * mean);
        const double skew = (sums[3] / sums[0] - std::pow(mean, 3)) / std::pow(deviation, 3) - 3 * mean / deviation;
        const double allowed = 0.15 + 8 / std::sqrt(sums[0]); // with three standard errors of the skew
        return std::abs(mean) < allowed * deviation && std::abs(skew) < allowed;
    }
    [[nodiscard]] bool spans_a_cycle() const {
        constexpr double slack = 1e-3;
        const bool is_wrapped = (least > -pi - slack && most < pi + slack) || (least == 0 && most < 2 * pi + slack);
        return is_wrapped && most - least > 0.97 * 2 * pi;
    }
};

/// Of a subsample.
std::array<PartSpread, 2> spreads_of(const HostArray& array) {
    const std::size_t step = array.shape.size() / (1 << 16) | 1;
    std::array<PartSpread, 2> parts;
    for (std::size_t index = 0; index < array.shape.size(); index += step) {
        parts[0].add(array.pairs()[index].re);
        parts[1].add(array.pairs()[index].im);
    }
    return parts;
}

bool look_like_iq(const HostArray& array, bool is_unsigned, PairEvidence evidence) {
    const auto [first, second] = spreads_of(array);
    if ((first.negative == 0 && second.spans_a_cycle()) || (first.spans_a_cycle() && second.negative == 0)) {
        return false;
    }
    if (is_unsigned && evidence == PairEvidence::none) { // centring gives any image both signs
        return first.is_symmetric() && second.is_symmetric();
    }
    return evidence == PairEvidence::usual ||
           !(first.is_one_sided() || second.is_one_sided() || (first.spans_a_cycle() && second.spans_a_cycle()));
}

} // namespace

bool ends_in_pairs(const std::vector<double>& lengths, ArrayNeeds needs) {
    return lengths.size() > 2 && lengths.back() == 2 &&
           (needs.complex || without_spare_axes(lengths, needs).size() > needs.most_axes);
}

std::optional<PartName> part_name(std::string_view name) {
    const std::size_t length = std::min(name.find_first_of("_ ."), name.size());
    const std::string_view word = name.substr(0, length);
    const std::string rest(name.substr(length));
    for (const auto& [real, imaginary] : {std::pair<std::string_view, std::string_view>{"i", "q"},
                                          {"I", "Q"},
                                          {"re", "im"},
                                          {"real", "imag"},
                                          {"Real", "Imaginary"}}) {
        if (word == real || word == imaginary) {
            return PartName{word == real, std::string(word == real ? imaginary : real) + rest};
        }
    }
    return std::nullopt;
}

void centre_unsigned(HostArray& array) {
    const std::span numbers(array.numbers.data(), array.numbers.size());
    float largest = 1;
    for (const float number : numbers) {
        largest = number > largest ? number : largest;
    }
    const float middle = std::exp2(std::floor(std::log2(largest))) - 0.5F;
    for (float& number : numbers) {
        number -= middle;
    }
    array.notes.push_back(fmt::format("I and Q are unsigned, so {} was taken as their zero", middle));
}

void settle_pairs(HostArray& array, bool is_unsigned, PairEvidence evidence, std::string_view refusal) {
    if (is_unsigned) {
        centre_unsigned(array);
    }
    if (evidence != PairEvidence::stated && !look_like_iq(array, is_unsigned, evidence)) {
        throw Error(fmt::format("{}. The two do not look like I and Q", refusal));
    }
}

void settle_last_axis(HostArray& array, bool is_unsigned, ArrayNeeds needs) {
    const bool is_usual = needs.complex || needs.most_axes > 2;
    settle_pairs(array, is_unsigned, is_usual ? PairEvidence::usual : PairEvidence::slight,
                 fmt::format("the array has {} axes, with two images along the last", array.lengths.size() + 1));
}

} // namespace phasor
