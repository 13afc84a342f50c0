#include "tests/sar/exact_response.hpp"

#include "core/base/decibels.hpp"

#include <algorithm>

namespace phasor::test {

ExactResponse::ExactResponse(const sar::Radar& radar, sar::PointTarget target)
    : wavelength_(speed_of_light / radar.carrier),
      resolution_(speed_of_light / (2 * std::abs(radar.chirp_rate) * radar.pulse_length)), range_(target.range) {
    for (int pulse = 0; pulse < radar.echoes.rows; ++pulse) {
        const double time = (pulse - radar.middle_pulse()) / radar.prf;
        const double ahead = target.along_track - radar.speed * time;
        const double doppler = 2 * radar.speed * std::sin(angle_of(ahead)) / wavelength_;
        if (std::abs(doppler - radar.centroid - radar.steering_rate() * time) <= radar.beam_bandwidth / 2) {
            aheads_.push_back(ahead);
        }
    }
}

std::complex<double> ExactResponse::at(double range, double along_track) const {
    std::complex<double> sum;
    for (const double ahead : aheads_) {
        const double further = std::hypot(range_ + range, ahead + along_track) - std::hypot(range_, ahead);
        const double x = pi * further / resolution_;
        // The image leaves out the carrier of each pixel's own closest range.
        sum += (x == 0 ? 1 : std::sin(x) / x) * std::polar(1.0, 4 * pi * (further - range - range_) / wavelength_);
    }
    return sum;
}

ExactResponse::Cut ExactResponse::cut(double angle, double to_null) const {
    constexpr int steps = 40; // to a null
    std::vector<double> powers;
    for (int step = 0; step < 3 * steps; ++step) {
        const double distance = step * to_null / steps;
        powers.push_back(std::norm(at(distance * std::cos(angle), distance * std::sin(angle))));
    }
    const auto null = std::ranges::is_sorted_until(powers, std::greater());
    const auto below = std::ranges::find_if(powers, [&](double power) { return power < powers[0] / 2; });
    const double half = static_cast<double>(below - powers.begin()) - (powers[0] / 2 - *below) / (below[-1] - *below);
    return {decibels(*std::max_element(null, powers.end()) / powers[0]), 2 * half * to_null / steps};
}

ExactResponse::Cut ExactResponse::range_cut() const {
    return cut((angle_of(aheads_.front()) + angle_of(aheads_.back())) / 2, resolution_);
}

ExactResponse::Cut ExactResponse::azimuth_cut() const {
    const double first = angle_of(aheads_.front());
    const double last = angle_of(aheads_.back());
    return cut((first + last) / 2 + pi / 2, wavelength_ / (2 * (first - last)));
}

} // namespace phasor::test
