#include "core/sar/focusing/coverage.hpp"

#include "core/sar/focusing/plan_steps.hpp"

namespace phasor::sar {
namespace {

/// The metres along the track by which squint moves the edge of the swath against its middle.
double shear_at_edge(const Radar& radar) {
    return std::abs(radar.sine(radar.centroid)) * radar.compressed_width() / 2;
}

/// Chirp scaling expands the range spectrum's phase to the third order, and takes the second and third at the middle
/// range. It also stretches and shifts the pulse's band.
bool is_expansion_close(const Radar& radar) {
    constexpr double most_even_radians = 0.15;
    constexpr double most_odd_radians = 0.02; // these raise a side lobe in proportion, and the even ones as the square
    constexpr double most_stretch = 0.01;
    constexpr double most_rate_change = 0.3;

    const double sine = radar.sine(radar.widest_doppler());
    const double cosine = radar.cosine(radar.widest_doppler());
    const double half_band = radar.bandwidth() / (2 * radar.carrier);
    const double half_swath = radar.compressed_width() / 2;
    const double quadratic_per_metre =
        2 * pi / radar.wavelength() * std::pow(sine * half_band, 2) / std::pow(cosine, 3);
    const double quadratic = quadratic_per_metre * radar.reference_range();
    const double cubic = quadratic * half_band / (cosine * cosine);
    const double stretch = (1 / cosine - 1) * (1 + 4 * half_swath / (speed_of_light * radar.pulse_length));
    const double own_quadratic = pi / 4 * radar.bandwidth() * radar.pulse_length;
    return quadratic_per_metre * half_swath + cubic * half_band <= most_even_radians &&
           3 * cubic * stretch <= most_odd_radians && stretch <= most_stretch &&
           quadratic <= most_rate_change * own_quadratic;
}

/// In metres. Seams and scalloping lie along the rows, so they allow little. Else it must stay in the image's margin.
double most_burst_shear(const Radar& radar) {
    constexpr double slight = 0.02;
    if (radar.bursts > 1 || radar.antenna_length > 0) {
        return slight * radar.whole_length();
    }
    return radar.speed * radar.target_bandwidth() / radar.doppler_rate() * radar.steering_factor / 4;
}

/// Chirp scaling gives all of the pulse's frequencies one centroid, and all ranges one burst geometry.
bool is_azimuth_held(const Radar& radar) {
    const Coverage coverage(radar, radar.compressed_width() / 2);
    if (radar.mode == Mode::stripmap) {
        return prf_holds(radar, 2 * coverage.doppler) && extra_rows(radar) == 0;
    }
    if (shear_at_edge(radar) > most_burst_shear(radar)) {
        return false;
    }
    if (radar.mode == Mode::scansar) {
        return prf_holds(radar, 2 * coverage.doppler) &&
               2 * coverage.folded_time * radar.prf <= scansar_padding * radar.echoes.rows;
    }
    return prf_holds(radar, 2 * coverage.folded_time * std::abs(radar.steering_rate()));
}

/// Chirp scaling's azimuth window stays put, while the beam moves in Doppler over the pulse's band. Side lobes rise by
/// 0.3 dB once it moves further than its edge is blurred by a finite dwell, and a little more.
bool is_skew_slight(const Radar& radar) {
    constexpr double share_of_beam = 0.02;
    const double skew = std::abs(radar.centroid) * radar.bandwidth() / radar.carrier;
    const double blur = std::sqrt(radar.beam_bandwidth / radar.dwell_time());
    return skew <= 0.9 * blur + share_of_beam * radar.beam_bandwidth;
}

} // namespace

Coverage::Coverage(const Radar& radar, double half_swath) {
    const double middle_range = radar.reference_range() / radar.cosine(radar.centroid);
    const double rate = unfolding_rate(radar);
    for (const double time : {radar.time_of(0), 0.0, radar.time_of(radar.echoes.rows)}) {
        for (const double edge : {-0.5, 0.5}) {
            const double at_carrier = radar.centroid + radar.steering_rate() * time + edge * radar.beam_bandwidth;
            for (const double range : {middle_range - half_swath, middle_range + half_swath}) {
                const double closest = time + range * radar.sine(at_carrier) / radar.speed - radar.squint_time();
                image_time = greater(image_time, std::abs(closest));
                for (const double side : {-0.5, 0.5}) {
                    const double baseband =
                        at_carrier * (1 + side * radar.bandwidth() / radar.carrier) - radar.centroid;
                    doppler = greater(doppler, std::abs(baseband));
                    folded_time = greater(folded_time, std::abs(closest - (rate == 0 ? 0 : baseband / rate)));
                }
            }
        }
    }
}

bool prf_holds(const Radar& radar, double band) {
    constexpr double slight_excess = 1.04;
    return band <= greater(radar.prf, slight_excess * radar.beam_bandwidth);
}

int extra_rows(const Radar& radar) {
    // The fully focused part may take half of the margin, and leaves the rest for its targets' side lobes.
    const double beyond = shear_at_edge(radar) / radar.speed - radar.dwell_time() / 4;
    constexpr int step = 64; // coarse, so that passes with nearly the same centroid get one shape
    return step * static_cast<int>(std::ceil(greater(beyond, 0.0) * radar.prf / step));
}

double range_fineness(const Radar& radar) {
    constexpr double fullest = 0.92;        // share of the sample rate that can still be interpolated well
    constexpr double slight_excess = 1.005; // over a pulse that is fuller than that already
    constexpr double steepest = 1.2;        // rows for each column, along the line of sight
    constexpr double refined_share = 0.85;

    // At one Doppler the band is wider by 1 / cosine, and from one Doppler to the next it moves.
    const double far = radar.widest_doppler();
    const double near = greater(far - radar.target_bandwidth(), 0.0);
    const double slice = radar.bandwidth() / radar.cosine(far);
    const double all = slice + radar.carrier * (radar.cosine(near) - radar.cosine(far));
    const double room = greater(fullest * radar.sample_rate, slight_excess * radar.bandwidth());
    const double row_rate =
        radar.mode == Mode::scansar ? scansar_padding * radar.target_bandwidth() : radar.prf / radar.steering_factor;
    const double slope =
        radar.tangent(far - radar.target_bandwidth() / 2) * radar.range_spacing() * row_rate / radar.speed;
    if (all <= room || (slice <= room && slope <= steepest)) {
        return 1;
    }
    return all / (refined_share * radar.sample_rate);
}

bool suits_chirp_scaling(const Radar& radar, const FocusOptions& options) {
    const bool window_fits = radar.mode == Mode::scansar || options.azimuth_window.is_flat() || is_skew_slight(radar);
    return window_fits && is_expansion_close(radar) && is_azimuth_held(radar) && range_fineness(radar) == 1;
}

} // namespace phasor::sar
