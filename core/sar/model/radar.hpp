#pragma once

// A radar and its geometry, in the terms that every other SAR room uses.

#include "core/base/shape.hpp"
#include "core/base/units.hpp"
#include "core/base/value.hpp"

#include <cstdint>

namespace phasor::sar {

/// In the order of the `mode` parameter's choices.
enum class Mode : std::uint8_t { stripmap, sliding, scansar, tops };

/// Of the angle from broadside that can be focused.
inline constexpr double widest_sine = 0.5;

/// A radar on a straight track, and the echoes that it recorded. All in SI.
/// Time is zero at pulse `pulses / 2` of the first burst.
struct Radar {
    Mode mode = Mode::stripmap;
    Shape echoes; ///< pulses x range samples, of one burst
    double carrier = 0;
    double sample_rate = 0;
    double prf = 0;
    double pulse_length = 0;
    double chirp_rate = 0;
    double near_range = 0; ///< c/2 times the first sample's delay from the middle of the pulse
    double speed = 0;
    double centroid = 0; ///< Doppler at the beam's centre, at time zero
    double steering_factor = 1;
    double beam_bandwidth = 0;
    int bursts = 1;
    double burst_period = 0;
    double antenna_length = 0; ///< zero for no pattern

    [[nodiscard]] double wavelength() const { return speed_of_light / carrier; }
    [[nodiscard]] double bandwidth() const { return std::abs(chirp_rate) * pulse_length; }
    [[nodiscard]] double range_spacing() const { return speed_of_light / (2 * sample_rate); }
    [[nodiscard]] int middle_pulse() const { return echoes.rows / 2; }
    [[nodiscard]] int middle_sample() const { return echoes.columns / 2; }

    /// Of the angle from broadside at which this Doppler frequency is seen.
    [[nodiscard]] double sine(double doppler) const { return wavelength() * doppler / (2 * speed); }
    [[nodiscard]] double cosine(double doppler) const { return std::sqrt(1 - sine(doppler) * sine(doppler)); }
    [[nodiscard]] double tangent(double doppler) const { return sine(doppler) / cosine(doppler); }

    /// The closest range of what the middle sample shows at the beam's centre.
    [[nodiscard]] double reference_range() const {
        return (near_range + middle_sample() * range_spacing()) * cosine(centroid);
    }
    /// From the beam's centre passing a target at the reference range, to the radar passing it.
    [[nodiscard]] double squint_time() const { return reference_range() * tangent(centroid) / speed; }
    /// How fast a target's Doppler falls, at the reference range and the beam's centre.
    [[nodiscard]] double doppler_rate() const {
        return 2 * speed * speed * std::pow(cosine(centroid), 3) / (wavelength() * reference_range());
    }
    /// Of a pulse within its burst.
    [[nodiscard]] double time_of(double pulse) const { return (pulse - middle_pulse()) / prf; }

    [[nodiscard]] bool is_steered() const { return mode == Mode::sliding || mode == Mode::tops; }
    /// How fast the beam's Doppler centre rises.
    [[nodiscard]] double steering_rate() const { return is_steered() ? (steering_factor - 1) * doppler_rate() : 0; }
    /// The Doppler furthest from zero that the beam lights during the recording.
    [[nodiscard]] double widest_doppler() const {
        return std::abs(centroid) + (beam_bandwidth + std::abs(steering_rate()) * echoes.rows / prf) / 2;
    }
    /// How much further a target is at that Doppler than at the centroid.
    [[nodiscard]] double migration() const {
        return reference_range() * (1 / cosine(widest_doppler()) - 1 / cosine(centroid));
    }
    /// Seconds for which the beam lights a target, if the recording lasts.
    [[nodiscard]] double dwell_time() const { return beam_bandwidth / (doppler_rate() + steering_rate()); }

    /// The Doppler band that one target is seen over.
    [[nodiscard]] double target_bandwidth() const { return doppler_rate() * lesser(dwell_time(), echoes.rows / prf); }

    /// The metres along the track that one burst records whole. A ScanSAR burst does so where the beam covers all of
    /// it; the other modes need the whole dwell.
    [[nodiscard]] double whole_length() const {
        return speed * steering_factor * std::abs(echoes.rows / prf - dwell_time());
    }
    /// The metres of closest range whose echoes lie whole within the window.
    [[nodiscard]] double whole_width() const {
        return greater(compressed_width() - 2 * migration(), 0.0) * cosine(widest_doppler());
    }
    /// The metres of slant range over which a whole pulse fits in the window.
    [[nodiscard]] double compressed_width() const {
        return (echoes.columns - pulse_length * sample_rate) * range_spacing();
    }
    /// The places along the track that the bursts record whole at a closest range. If none, `low` is above `high`.
    [[nodiscard]] Range whole_track(double range) const;
    [[nodiscard]] bool records_whole(double range, double along_track) const;

    /// The two-way amplitude pattern, at a Doppler counted from the centroid.
    [[nodiscard]] double pattern(double doppler) const {
        const double x = pi * antenna_length * doppler / (2 * speed);
        return x == 0 ? 1 : std::pow(std::sin(x) / x, 2);
    }
};

/// Throws a UsageError that explains parameters which cannot give a right image.
void require_focusable(const Radar& radar);

} // namespace phasor::sar
