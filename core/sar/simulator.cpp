#include "core/sar/simulator.hpp"

#include "core/base/random.hpp"

#include <algorithm>

namespace phasor::sar {
namespace {

void add_echo(const Radar& radar, const PointTarget& target, double time, Complex<float>* samples) {
    const double ahead = target.along_track - radar.speed * time;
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
    vectorised([=](auto) {
        for (int sample = first; sample < last; ++sample) {
            samples[sample] += unit_phasor<float>(carrier + chirp * (sample - middle) * (sample - middle));
        }
    });
}

} // namespace

std::vector<PointTarget> target_grid(const Radar& radar, int per_side) {
    constexpr double fill = 0.93;
    const double duration = radar.echoes.rows / radar.prf;
    // A burst is recorded whole while the beam covers all of it; the other modes need the whole dwell.
    const double footprint_speed = radar.speed * (radar.is_steered() ? radar.steering_factor : 1);
    const double half_length = fill * footprint_speed * std::abs(duration - radar.dwell_time()) / 2;
    const double spare_samples = radar.echoes.columns - radar.pulse_length * radar.sample_rate;
    const double half_width = fill * greater(spare_samples * radar.range_spacing() / 2 - radar.migration(), 0.0);

    std::vector<PointTarget> targets;
    const auto place = [&](int index) { return per_side > 1 ? 2.0 * index / (per_side - 1) - 1 : 0; };
    for (int row = 0; row < per_side; ++row) {
        for (int column = 0; column < per_side; ++column) {
            const double range = radar.reference_range() + place(column) * half_width;
            targets.push_back({range, radar.speed * radar.squint_time() * range / radar.reference_range() +
                                          place(row) * half_length});
        }
    }
    return targets;
}

Buffer<Complex<float>, Cpu> simulate_echoes(const Radar& radar, std::span<const PointTarget> targets, double noise,
                                            Progress& progress) {
    require_memory(static_cast<double>(radar.echoes.size()) * sizeof(Complex<float>), Cpu::available_bytes(),
                   "holding the echoes");
    Buffer<Complex<float>, Cpu> echoes(radar.echoes.size());
    std::atomic<int> done = 0;
    parallel_for(radar.echoes.rows, [&](std::size_t index) {
        const auto pulse = static_cast<int>(index);
        Complex<float>* samples = echoes.data() + radar.echoes.index(pulse, 0);
        Random random(1, index);
        std::generate_n(samples, radar.echoes.columns, [&] {
            return noise > 0 ? random.normal_pair() * static_cast<float>(noise) : Complex<float>{};
        });
        for (const PointTarget& target : targets) {
            add_echo(radar, target, (pulse - radar.middle_pulse()) / radar.prf, samples);
        }
        progress.report(1.0 * ++done / radar.echoes.rows);
    });
    return echoes;
}

} // namespace phasor::sar
