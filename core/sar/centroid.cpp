#include "core/sar/centroid.hpp"

#include "core/base/error.hpp"
#include "core/base/fft.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <complex>
#include <numeric>

namespace phasor::sar {
namespace {

constexpr int most_ambiguity = 12;

/// `count` rows spread evenly over the first `rows`.
int spread_row(std::size_t index, int count, int rows) {
    return static_cast<int>((static_cast<double>(index) + 0.5) * rows / count);
}

double baseband_centroid(const Radar& radar, const Complex<float>* echoes) {
    const int pulses = radar.echoes.rows;
    const int count = lesser(pulses - 1, 512);
    std::vector<std::complex<double>> products(count);
    parallel_for(count, [&](std::size_t index) {
        const int pulse = spread_row(index, count, pulses - 1);
        const Complex<float>* row = echoes + radar.echoes.index(pulse, 0);
        Complex<double> sum{};
        vectorised([&, samples = radar.echoes.columns](auto) {
            const Complex<float>* next = row + samples;
            double re = 0;
            double im = 0;
            PHASOR_VECTOR_REDUCTION(reduction(+ : re, im))
            for (int i = 0; i < samples; ++i) {
                re += 1.0 * next[i].re * row[i].re + 1.0 * next[i].im * row[i].im;
                im += 1.0 * next[i].im * row[i].re - 1.0 * next[i].re * row[i].im;
            }
            sum = {re, im};
        });
        const double time = (pulse + 0.5 - radar.middle_pulse()) / radar.prf;
        sum = sum * unit_phasor<double>(-radar.steering_rate() * time / radar.prf);
        products[index] = {sum.re, sum.im};
    });
    return std::arg(std::reduce(products.begin(), products.end())) / (2 * pi) * radar.prf;
}

/// The magnitude of one pulse after range compression.
std::vector<float> range_profile(const Radar& radar, const Complex<float>* pulse,
                                 const std::vector<Complex<float>>& filter) {
    const auto length = static_cast<int>(filter.size());
    Buffer<Complex<float>, Cpu> line(length);
    std::fill(std::copy_n(pulse, radar.echoes.columns, line.data()), line.data() + length, Complex<float>{});
    LineFft<float>(length, FftDirection::forward)(line.data());
    std::ranges::transform(filter, std::span(line.data(), line.size()), line.data(), std::multiplies());
    LineFft<float>(length, FftDirection::inverse)(line.data());
    std::vector<float> profile(radar.echoes.columns);
    std::transform(line.data(), line.data() + profile.size(), profile.begin(),
                   [](Complex<float> z) { return std::sqrt(z.norm()); });
    return profile;
}

/// The mean product of `before` with `after`, moved by `shift` samples.
double overlap(const std::vector<float>& before, const std::vector<float>& after, double shift) {
    const auto size = static_cast<int>(before.size());
    const auto at = [&](int lag) {
        const int count = size - std::abs(lag);
        const float* start = before.data() + (count > 0 ? greater(-lag, 0) : 0);
        const float* moved = after.data() + (count > 0 ? greater(lag, 0) : 0);
        double total = 0;
        vectorised([&](auto) {
            double sum = 0;
            PHASOR_VECTOR_REDUCTION(reduction(+ : sum))
            for (int i = 0; i < count; ++i) {
                sum += start[i] * moved[i];
            }
            total = sum;
        });
        return total / greater(count, 1);
    };
    const double whole = std::floor(shift);
    return std::lerp(at(static_cast<int>(whole)), at(static_cast<int>(whole) + 1), shift - whole);
}

} // namespace

CentroidEstimate estimate_centroid(Radar radar, const Complex<float>* echoes) {
    radar.centroid = 0;
    const double baseband = baseband_centroid(radar, echoes);
    if (radar.sine(radar.prf / 2) > widest_sine) { // no other alias could be focused
        return {baseband, true};
    }

    std::vector<Complex<float>> filter(
        fast_fft_length(radar.echoes.columns + radar.pulse_length * radar.sample_rate / 2));
    for (std::size_t bin = 0; bin < filter.size(); ++bin) {
        const double frequency =
            std::remainder(static_cast<double>(bin) / static_cast<double>(filter.size()), 1) * radar.sample_rate;
        filter[bin] = unit_phasor<float>(frequency * frequency / (2 * radar.chirp_rate)) *
                      (1.0F / static_cast<float>(filter.size()));
    }
    // Far enough apart for a PRF to show as a shift, and near enough to see much the same ground.
    const int widest_gap =
        greater(static_cast<int>(lesser(0.75 * radar.echoes.rows, 0.4 * radar.dwell_time() * radar.prf)), 1);
    if (radar.wavelength() / 2 * widest_gap < radar.range_spacing()) { // the walk that one PRF makes
        throw UsageError(fmt::format(
            "the Doppler centroid is {:.1f} Hz plus a whole number of PRFs, which so short an aperture cannot tell; "
            "set doppler-centroid",
            baseband));
    }
    const int pairs = lesser(radar.echoes.rows - widest_gap, 96);
    constexpr int candidates = 2 * most_ambiguity + 3; // one more on each side, as neighbours
    std::vector<std::array<double, candidates>> overlaps(pairs);
    parallel_for(pairs, [&](std::size_t index) {
        // Chance matches between different features move with the gap, and the true one does not.
        const int gap = widest_gap - static_cast<int>(index % 8) * widest_gap / 16;
        const int pulse = spread_row(index, pairs, radar.echoes.rows - gap);
        const auto before = range_profile(radar, echoes + radar.echoes.index(pulse, 0), filter);
        const auto after = range_profile(radar, echoes + radar.echoes.index(pulse + gap, 0), filter);
        const double steering = radar.steering_rate() * (pulse + gap / 2.0 - radar.middle_pulse()) / radar.prf;
        for (int candidate = 0; candidate < candidates; ++candidate) {
            const double doppler = baseband + steering + (candidate - most_ambiguity - 1) * radar.prf;
            overlaps[index][candidate] =
                overlap(before, after, -radar.wavelength() * doppler / 2 * gap / radar.prf / radar.range_spacing());
        }
    });

    // The right one stands above its neighbours; the scene's broad shape lifts them all alike.
    int best = 0;
    double best_score = 0;
    double significance = 0; // of the best, in standard errors
    for (int candidate = 1; candidate < candidates - 1; ++candidate) {
        double score = 0;
        double squares = 0;
        for (const auto& pair : overlaps) {
            const double lead = 2 * pair[candidate] - pair[candidate - 1] - pair[candidate + 1];
            score += lead;
            squares += lead * lead;
        }
        if (score > best_score) {
            best_score = score;
            significance = score / std::sqrt(squares);
            best = candidate - most_ambiguity - 1;
        }
    }
    return {baseband + best * radar.prf, significance > 3.3}; // the largest of 25 chance scores seldom is
}

} // namespace phasor::sar
