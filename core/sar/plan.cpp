#include "core/sar/plan.hpp"

#include "core/base/error.hpp"
#include "core/base/fft.hpp"

#include <fmt/format.h>

#include <utility>

namespace phasor::sar {
namespace {

using Factor = Complex<double>;

double sign_of(double value) {
    return value < 0 ? -1 : 1;
}

/// Builds a column pass, keeping track of what time each row stands for. Moving the origin costs only a phase ramp,
/// so the data is never shifted.
class ColumnChain {
public:
    /// Row i is at time (i - origin) * interval.
    ColumnChain(int length, int origin, double interval) : length_(length), origin_(origin), interval_(interval) {}

    template <class Function>
    void multiply(Function of_time) {
        pending_.resize(length_, {1, 0});
        vectorised([&](auto) {
            for (int row = 0; row < length_; ++row) {
                pending_[row] = pending_[row] * of_time((row - origin_) * interval_);
            }
        });
    }

    void modulate(double frequency) {
        multiply([&](double t) { return unit_phasor<double>(frequency * t); });
    }

    /// Convolves with exp(i pi rate t^2) in a single transform, which changes the rows' spacing.
    void convolve_with_chirp(double rate, int new_origin) {
        const auto chirp = [&](double t) { return unit_phasor<double>(rate * t * t / 2); };
        const double new_interval = 1 / (std::abs(rate) * length_ * interval_);
        const double new_start = -new_origin * new_interval;
        const double old_start = -origin_ * interval_;
        multiply(chirp);
        modulate(-rate * new_start);
        transform(rate > 0 ? FftDirection::forward : FftDirection::inverse);
        origin_ = new_origin;
        interval_ = new_interval;
        multiply(chirp);
        // The chirp's spectrum has a constant phase of an eighth of a turn, which is taken out here.
        multiply(
            [&](double t) { return unit_phasor<double>(-rate * old_start * (t - new_start) - sign_of(rate) / 8); });
    }

    void transform(FftDirection direction) {
        close_factors();
        pass_.directions.push_back(direction);
        pass_.factors.emplace_back();
    }

    ColumnPass finish() {
        close_factors();
        return std::exchange(pass_, {});
    }

    [[nodiscard]] double interval() const { return interval_; }

private:
    void close_factors() {
        for (const Factor factor : std::exchange(pending_, {})) {
            pass_.factors.back().push_back({static_cast<float>(factor.re), static_cast<float>(factor.im)});
        }
    }

    int length_;
    int origin_;
    double interval_;
    std::vector<Factor> pending_;
    ColumnPass pass_;
};

/// The rate of the chirp that unfolds the image at the end; zero for stripmap, which needs none.
double unfolding_rate(const Radar& radar) {
    if (radar.mode == Mode::scansar) {
        return radar.doppler_rate();
    }
    return radar.steering_rate() / radar.steering_factor;
}

int padded_length(double minimum, std::string_view what) {
    constexpr double longest = 1 << 22;
    if (!(minimum <= longest)) {
        throw UsageError(fmt::format("these parameters need {:.3g} {} with padding; check their units", minimum, what));
    }
    return fast_fft_length(minimum);
}

/// Half of a phase-only filter's length is enough: what wraps lands in the part that is cut off.
Shape padded_shape(const Radar& radar, bool padded) {
    const auto [pulses, samples] = radar.echoes;
    const double filter_pulses = radar.prf * radar.prf / radar.doppler_rate();
    const double half_swath = samples * radar.range_spacing() / 2 / radar.reference_range();
    double rows =
        pulses + filter_pulses * (1 + half_swath) / 2 + std::abs(radar.squint_time()) * half_swath * radar.prf;
    if (radar.mode == Mode::scansar) {
        rows = 1.75 * pulses;
    } else if (radar.is_steered()) {
        rows = pulses + radar.prf * radar.prf / std::abs(radar.steering_rate());
    }
    const double columns = samples + radar.sample_rate * radar.sample_rate / std::abs(2 * radar.chirp_rate) +
                           radar.migration() / radar.range_spacing();
    // The other modes' rows are padded to hold their Doppler band, which is no option.
    return {padded || radar.mode != Mode::stripmap ? padded_length(rows, "pulses") : pulses,
            padded ? padded_length(columns, "range samples") : samples};
}

RowPhases row_phases(const Radar& radar, double doppler, int columns) {
    constexpr double c = speed_of_light;
    const double range = radar.reference_range();
    const double f0 = radar.carrier;
    const double q = std::pow(radar.sine(doppler), 2);
    if (q >= 0.99) { // no echo comes from along the track
        return {};
    }
    const double d = radar.cosine(doppler);
    const double d_less_one = -q / (1 + d); // as a difference it would lose its digits
    const double curvature = -d_less_one / d;
    const double rate = radar.chirp_rate / (1 - 2 * radar.chirp_rate * range * q / (c * f0 * d * d * d));
    // The image's range axis already allows for the migration at the centroid.
    const double delay = 2 * range * (curvature - (1 / radar.cosine(radar.centroid) - 1)) / c;
    const double dt = 1 / radar.sample_rate;
    const double df = radar.sample_rate / columns;
    const double scaling = rate * curvature / 2;
    return {.scaling = {scaling * delay * delay, -2 * scaling * delay * dt, scaling * dt * dt, 0},
            .compression = {0, delay * df, d / (2 * rate) * df * df,
                            range * q / (c * f0 * f0 * d * d * d * d * d) * df * df * df},
            // Stationary phase leaves an eighth of a turn from each of the two chirps.
            .azimuth = {2 * range * d_less_one * f0 / c + (1 - sign_of(radar.chirp_rate)) / 8 +
                            doppler * radar.squint_time(),
                        f0 * d_less_one * dt, -scaling / d * dt * dt, 0},
            .gain = 1};
}

std::vector<float> range_window(const Radar& radar, const Window& window, int columns) {
    std::vector<float> weights(columns, 1);
    for (int bin = 0; bin < columns && !window.is_flat(); ++bin) {
        weights[bin] =
            static_cast<float>(window(std::remainder(1.0 * bin / columns, 1) * radar.sample_rate / radar.bandwidth()));
    }
    return weights;
}

/// `time_shift` is what the echoes' origin is earlier than the one that the next pass starts from.
void plan_rows(Plan& plan, const Radar& radar, const FocusOptions& options, double rate, double time_shift) {
    const int rows = plan.padded.rows;
    const bool stripmap = radar.mode == Mode::stripmap;
    const double transforms = (stripmap ? 2 : 3) + (radar.is_steered() ? 1 : 0);
    const double gain = std::pow(rows, -transforms / 2) / plan.padded.columns; // keeps the energy
    // Undoes the first chirp convolution, and anticipates the last.
    const double chirps =
        (stripmap ? 0 : 1 / unfolding_rate(radar)) - (radar.is_steered() ? 1 / radar.steering_rate() : 0);
    plan.rows.resize(rows);
    parallel_ranges(rows, 512, [&](std::size_t first, std::size_t last) {
        for (std::size_t row = first; row < last; ++row) {
            // Stripmap echoes keep their centroid, and the bins are named after it.
            const double baseband =
                std::remainder(static_cast<double>(row) * rate / rows - (stripmap ? radar.centroid : 0), rate);
            RowPhases& phases = plan.rows[row] = row_phases(radar, radar.centroid + baseband, plan.padded.columns);
            phases.azimuth.constant += baseband * (baseband * chirps / 2 - time_shift);
            phases.gain *=
                static_cast<float>(gain * (stripmap ? options.azimuth_window(baseband / radar.beam_bandwidth) : 1));
        }
    });
}

std::string hertz(double value) {
    return format_quantity(value, Dimension::frequency);
}

} // namespace

void require_focusable(const Radar& radar) {
    const auto refuse_if = [](bool wrong, const std::string& why) {
        if (wrong) {
            throw UsageError(why);
        }
    };
    refuse_if(radar.chirp_rate == 0, "the chirp-rate cannot be zero");
    refuse_if(radar.bandwidth() > radar.sample_rate * 1.001,
              fmt::format("the pulse is aliased: chirp-rate times pulse-length is {}, above the sample-rate of {}",
                          hertz(radar.bandwidth()), hertz(radar.sample_rate)));
    refuse_if(radar.pulse_length * radar.sample_rate > radar.echoes.columns,
              fmt::format("the range window is shorter than the pulse: {} samples against {:.0f}, so nothing can be "
                          "fully compressed. Rows must be pulses",
                          radar.echoes.columns, radar.pulse_length * radar.sample_rate));
    refuse_if(radar.beam_bandwidth > radar.prf,
              fmt::format("the Doppler is aliased: the beam-bandwidth of {} is above the prf of {}",
                          hertz(radar.beam_bandwidth), hertz(radar.prf)));
    refuse_if(radar.sine(std::abs(radar.centroid)) > widest_sine || radar.sine(radar.widest_doppler()) > widest_sine,
              fmt::format("a Doppler of {} looks more than 30 degrees from broadside at this speed and carrier, which "
                          "chirp scaling cannot focus",
                          hertz(std::fmax(std::abs(radar.centroid), radar.widest_doppler()))));
    refuse_if(radar.mode == Mode::sliding && radar.steering_factor > 0.98,
              "sliding spotlight needs a steering-factor below 1; 0.98 at most");
    refuse_if(radar.mode == Mode::tops && radar.steering_factor < 1.02,
              "TOPS needs a steering-factor above 1; 1.02 at least");
    refuse_if(radar.mode == Mode::scansar && radar.echoes.rows / radar.prf >= radar.dwell_time(),
              fmt::format("a ScanSAR burst must be shorter than the aperture of {:.0f} pulses; this is stripmap",
                          radar.dwell_time() * radar.prf));
}

Plan plan_focusing(const Radar& radar, const FocusOptions& options) {
    require_focusable(radar);
    Plan plan{
        .padded = padded_shape(radar, options.padded), .image = radar.echoes, .middle_sample = radar.middle_sample()};
    const int rows = plan.padded.rows;
    const auto taper = [&](double per_second) {
        return [&options, per_second](double t) { return Factor{options.azimuth_window(t * per_second), 0}; };
    };

    ColumnChain first(rows, radar.middle_pulse(), 1 / radar.prf);
    int origin = radar.middle_pulse();
    if (radar.mode != Mode::stripmap) {
        first.modulate(-radar.centroid);
    }
    if (radar.mode == Mode::scansar) {
        first.multiply(taper(radar.prf / radar.echoes.rows));
    } else if (radar.is_steered()) {
        origin = rows / 2;
        first.convolve_with_chirp(-radar.steering_rate(), origin);
        first.multiply(
            taper(radar.steering_rate() / radar.beam_bandwidth)); // here every target sees the beam's pattern
    }
    first.transform(FftDirection::forward);
    plan.to_doppler = first.finish();

    const int next_origin = radar.mode == Mode::stripmap ? origin : rows / 2;
    plan_rows(plan, radar, options, 1 / first.interval(), (next_origin - origin) * first.interval());
    plan.range_window = range_window(radar, options.range_window, plan.padded.columns);

    ColumnChain last(rows, next_origin, first.interval());
    last.transform(FftDirection::inverse);
    if (radar.mode != Mode::stripmap) {
        const int lit = radar.echoes.rows + static_cast<int>(radar.dwell_time() * radar.prf);
        plan.image.rows = radar.is_steered() ? lesser(lit, rows) : rows;
        last.convolve_with_chirp(unfolding_rate(radar), plan.image.rows / 2);
        last.modulate(radar.centroid);
        plan.azimuth_chirp = unfolding_rate(radar) * last.interval() * last.interval();
    }
    plan.to_image = last.finish();

    const int middle_row = plan.image.rows / 2;
    plan.frame = {.x = {"Slant range", "m", radar.reference_range() - radar.middle_sample() * radar.range_spacing(),
                        radar.range_spacing()},
                  .y = {"Along track", "m", radar.speed * (radar.squint_time() - middle_row * last.interval()),
                        radar.speed * last.interval()}};
    return plan;
}

} // namespace phasor::sar
