#include "core/radio/plan/w_profile.hpp"

#include "core/base/portable.hpp"

#include <algorithm>
#include <numeric>

namespace phasor::radio {
namespace {

/// They narrow toward zero, where most samples are.
constexpr int bins = 256;

double w_of(int bin, double w_max) {
    return w_max * std::pow((bin + 0.5) / bins, 2);
}

int bin_of(double w, double w_max) {
    return static_cast<int>(lesser(std::sqrt(std::abs(w) / w_max) * bins, bins - 1.0));
}

} // namespace

WProfile::WProfile(double w_max) : w_max_(w_max) {
    for (int bin = 0; bin < bins; ++bin) {
        shares_.push_back({w_max * (bin + 1) / bins, 1.0 / bins});
    }
}

WProfile::WProfile(std::vector<ProbedSample> probed, double stride, double field, double w_max, Ranks& ranks)
    : WProfile(w_max) {
    // Samples in one uv cell make the same fringe, so their amplitudes add before they are squared.
    const auto cell_of = [field](const ProbedSample& sample) {
        return std::pair(std::floor(std::abs(sample.v) * field), std::floor(sample.u * std::copysign(field, sample.v)));
    };
    std::ranges::sort(probed, {}, cell_of);
    std::vector<double> powers(bins);
    for (auto first = probed.begin(); first != probed.end() && w_max > 0;) {
        const std::span cell(first, std::ranges::upper_bound(first, probed.end(), cell_of(*first), {}, cell_of));
        double in_cell = 0;
        for (const ProbedSample& sample : cell) {
            in_cell += sample.amplitude;
        }
        for (const ProbedSample& sample : cell) {
            const double own = sample.amplitude;
            powers[bin_of(sample.w, w_max)] += own * (own + stride * (in_cell - own));
        }
        first += std::ssize(cell);
    }
    ranks.add_up(powers);

    const double total = std::accumulate(powers.begin(), powers.end(), 0.0);
    if (total > 0 && std::isfinite(total)) {
        // The probe may have missed the few samples that reach furthest.
        constexpr double unseen = 1e-5;
        shares_ = {{w_max, unseen}};
        for (int bin = 0; bin < bins; ++bin) {
            if (powers[bin] > 0) {
                shares_.push_back({w_of(bin, w_max), powers[bin] / total});
            }
        }
    }
}

} // namespace phasor::radio
