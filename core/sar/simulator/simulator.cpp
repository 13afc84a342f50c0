#include "core/sar/simulator/simulator.hpp"

#include "core/base/random.hpp"

#include <algorithm>

namespace phasor::sar {
namespace {

/// `time` counts from the middle of the burst, which comes `delay` after the first.
void add_echo(const Radar& radar, const PointTarget& target, double delay, double time, Complex<float>* samples) {
    const double ahead = target.along_track - radar.speed * (delay + time);
    const double distance = std::hypot(target.range, ahead);
    const double doppler = 2 * radar.speed * ahead / (radar.wavelength() * distance);
    if (std::abs(doppler - radar.centroid - radar.steering_rate() * time) > radar.beam_bandwidth / 2) {
        return;
    }
    const double middle = (distance - radar.near_range) / radar.range_spacing();
    const double half_length = radar.pulse_length * radar.sample_rate / 2;
    const auto first = static_cast<int>(clamped<double>(std::ceil(middle - half_length), 0, radar.echoes.columns));
    const auto last = static_cast<int>(clamped<double>(std::ceil(middle + half_length), 0, radar.echoes.columns));
    const double chirp = radar.chirp_rate / (2 * radar.sample_rate * radar.sample_rate);
    const double carrier = std::remainder(-2 * distance / radar.wavelength(), 1);
    const auto strength = static_cast<float>(radar.pattern(doppler - radar.centroid));
    vectorised([=](auto) {
        for (int sample = first; sample < last; ++sample) {
            samples[sample] += unit_phasor<float>(carrier + chirp * (sample - middle) * (sample - middle)) * strength;
        }
    });
}

} // namespace

std::vector<PointTarget> target_grid(const Radar& radar, int per_side) {
    constexpr double fill = 0.93;
    const double half_width = fill * radar.whole_width() / 2;
    std::vector<PointTarget> targets;
    const auto place = [&](int index) { return per_side > 1 ? 2.0 * index / (per_side - 1) - 1 : 0; };
    for (int row = 0; row < per_side; ++row) {
        for (int column = 0; column < per_side; ++column) {
            const double range = radar.reference_range() + place(column) * half_width;
            const auto [low, high] = radar.whole_track(range);
            targets.push_back({range, (low + high + place(row) * fill * std::abs(high - low)) / 2});
        }
    }
    return targets;
}

HostArray simulate_echoes(const Radar& radar, std::span<const PointTarget> targets, Progress& progress) {
    HostArray echoes(std::vector{1.0 * radar.bursts * radar.echoes.rows, 1.0 * radar.echoes.columns}, true);
    std::atomic<int> done = 0;
    parallel_for(echoes.shape.rows, [&](std::size_t row) {
        const auto [burst, pulse] = Shape{radar.bursts, radar.echoes.rows}.pixel(row);
        Complex<float>* samples = echoes.pairs() + row * radar.echoes.columns;
        std::fill_n(samples, radar.echoes.columns, Complex<float>{});
        for (const PointTarget& target : targets) {
            add_echo(radar, target, burst * radar.burst_period, (pulse - radar.middle_pulse()) / radar.prf, samples);
        }
        progress.report(1.0 * ++done / echoes.shape.rows);
    });
    return echoes;
}

void add_noise(HostArray& echoes, double deviation) {
    parallel_for(deviation > 0 ? echoes.shape.rows : 0, [&](std::size_t row) {
        Random random(1, row);
        for (Complex<float>& sample : std::span(echoes.pairs() + row * echoes.shape.columns, echoes.shape.columns)) {
            sample += random.normal_pair() * static_cast<float>(deviation);
        }
    });
}

} // namespace phasor::sar
