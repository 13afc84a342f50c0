#include "core/sar/doppler/beam_spectrum.hpp"

#include "core/device/cpu.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

namespace phasor::sar {

BeamSpectrum::BeamSpectrum(const Echoes& echoes, double rate) : prf_(echoes.radar.prf) {
    constexpr int blocks = 32;
    constexpr int most_samples = 128;
    const Radar& radar = echoes.radar;
    const Shape shape{lesser(radar.echoes.columns, most_samples), bins};
    std::vector<Complex<float>> lines(shape.size());
    for (int block = 0; block < blocks && radar.echoes.rows >= bins; ++block) {
        const int first = spread_row(block, blocks, radar.echoes.rows - bins);
        const int stored = block % radar.bursts * radar.echoes.rows + first;
        for (int pulse = 0; pulse < bins; ++pulse) {
            const double time = radar.time_of(first + pulse);
            const auto taper = static_cast<float>(std::sin(pi * (pulse + 0.5) / bins));
            const Complex<float> factor = unit_phasor<float>(-rate * time * time / 2) * taper;
            for (int row = 0; row < shape.rows; ++row) {
                lines[shape.index(row, pulse)] =
                    echoes.pulse(stored + pulse)[spread_row(row, shape.rows, radar.echoes.columns)] * factor;
            }
        }
        Cpu::transform_rows(lines.data(), shape, FftDirection::forward);
        for (std::size_t index = 0; index < lines.size(); ++index) {
            powers_[index % bins] += lines[index].norm();
        }
    }
    const double mean = std::reduce(powers_.begin(), powers_.end()) / bins;
    std::ranges::transform(powers_, powers_.begin(), [&](double power) { return mean > 0 ? power / mean : 1; });
}

double BeamSpectrum::opposite(double centroid) const {
    constexpr int reach = 2; // the least of several bins, since a tone may fill some
    const auto middle = static_cast<int>(std::lround((std::remainder(centroid / prf_, 1) + 1.5) * bins));
    double least = HUGE_VAL;
    for (int bin = middle - reach; bin <= middle + reach; ++bin) {
        least = lesser(least, powers_[bin % bins]);
    }
    return least;
}

double BeamSpectrum::leeway(double centroid, double beam_bandwidth) const {
    constexpr double negligible = 0.1; // of the way from the emptiest gap to the mean
    const int reach = greater(static_cast<int>((1 - beam_bandwidth / prf_) * bins / 2) - 1, 1);
    std::array<double, bins> gaps{}; // the power outside a beam about each bin
    for (int bin = 0; bin < bins; ++bin) {
        for (int offset = -reach; offset <= reach; ++offset) {
            gaps[bin] += powers_[(bin + bins / 2 + offset) % bins] / (2 * reach + 1);
        }
    }
    const double least = std::ranges::min(gaps);
    double furthest = 0;
    for (int bin = 0; bin < bins; ++bin) {
        if (gaps[bin] - least <= negligible * (1 - least)) {
            furthest = greater(furthest, std::abs(std::remainder(1.0 * bin / bins - centroid / prf_, 1)));
        }
    }
    return furthest;
}

double BeamSpectrum::floor() const {
    return std::ranges::min(powers_);
}

bool BeamSpectrum::is_broad() const {
    constexpr double least_share = 0.45;
    const double halfway = (floor() + 1) / 2; // from the noise to the mean
    return static_cast<double>(std::ranges::count_if(powers_, [&](double power) { return power > halfway; })) >
           least_share * bins;
}

} // namespace phasor::sar
