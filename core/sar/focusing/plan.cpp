#include "core/sar/focusing/plan.hpp"

#include "core/device/parallel.hpp"
#include "core/sar/focusing/coverage.hpp"
#include "core/sar/focusing/plan_steps.hpp"

#include <algorithm>

namespace phasor::sar {
namespace {

/// Half of a phase-only filter's length is enough: what wraps lands in the part that is cut off.
Shape padded_shape(const Radar& radar, bool padded) {
    const auto [pulses, samples] = radar.echoes;
    const double filter_pulses = radar.prf * radar.prf / radar.doppler_rate();
    const double half_swath = samples * radar.range_spacing() / 2 / radar.reference_range();
    double rows =
        pulses + filter_pulses * (1 + half_swath) / 2 + std::abs(radar.squint_time()) * half_swath * radar.prf;
    if (radar.mode == Mode::scansar) {
        rows = scansar_padding * pulses;
    } else if (radar.is_steered()) {
        rows = pulses + radar.prf * radar.prf / std::abs(radar.steering_rate());
    }
    const double columns = samples + radar.sample_rate * radar.sample_rate / std::abs(2 * radar.chirp_rate) +
                           radar.migration() / radar.range_spacing();
    // The other modes' rows are padded to hold their Doppler band, which is no option.
    return {padded_length(padded || radar.mode != Mode::stripmap ? rows : pulses, "pulses"),
            padded_length(padded ? columns : samples, "range samples")};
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
            .azimuth = {2 * range * d_less_one * f0 / c + placing_turns(radar, doppler), f0 * d_less_one * dt,
                        -scaling / d * dt * dt, 0},
            .gain = 1};
}

/// `time_shift` is what the echoes' origin is earlier than the one that the next pass starts from.
void plan_rows(Plan& plan, const Radar& radar, const FocusOptions& options, double time_shift) {
    const double rate = plan.doppler_span;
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

/// A plan with the first column pass, but for its last transform.
std::pair<Plan, ColumnChain> begin_plan(const Radar& radar, const FocusOptions& options) {
    require_focusable(radar);
    const Shape padded = padded_shape(radar, options.padded);
    const auto taper = [&](double per_second) {
        return [&options, per_second](double t) { return Complex<double>{options.azimuth_window(t * per_second), 0}; };
    };
    ColumnChain chain(padded.rows, radar.middle_pulse(), 1 / radar.prf);
    if (radar.mode != Mode::stripmap) {
        chain.modulate(-radar.centroid);
    }
    if (radar.mode == Mode::scansar) {
        chain.multiply(taper(radar.prf / radar.echoes.rows));
    } else if (radar.is_steered()) {
        const int middle = padded.rows / 2;
        chain.convolve_with_chirp(-radar.steering_rate(), middle);
        chain.multiply(
            taper(radar.steering_rate() / radar.beam_bandwidth)); // here every target sees the beam's pattern
    }
    const double spacing = radar.range_spacing();
    return {{.input = radar.echoes,
             .padded = padded,
             .image = {0, radar.echoes.columns},
             .middle_sample = radar.middle_sample(),
             .doppler_span = 1 / chain.interval(),
             .range_window = range_window(radar, options.range_window, padded.columns),
             .frame = {.x = {"Slant range", "m", radar.reference_range() - radar.middle_sample() * spacing, spacing}}},
            chain};
}

Phase negated(const Phase& phase) {
    return {-phase.constant, -phase.linear, -phase.quadratic, -phase.cubic};
}

ColumnPass reversed(ColumnPass pass) {
    std::ranges::reverse(pass.factors);
    std::ranges::reverse(pass.directions);
    for (RowFactors& factors : pass.factors) {
        std::ranges::transform(factors, factors.begin(), &Complex<float>::conjugate);
    }
    for (FftDirection& direction : pass.directions) {
        direction = direction == FftDirection::forward ? FftDirection::inverse : FftDirection::forward;
    }
    return pass;
}

} // namespace

Plan plan_focusing(const Radar& radar, const FocusOptions& options) {
    require_focusable(radar);
    return suits_chirp_scaling(radar, options) ? plan_chirp_scaling(radar, options) : plan_stolt(radar, options);
}

Plan plan_chirp_scaling(const Radar& radar, const FocusOptions& options) {
    auto [plan, first] = begin_plan(radar, options);
    first.transform(FftDirection::forward);
    plan.to_doppler = first.finish();

    const int rows = plan.padded.rows;
    const int origin = radar.mode == Mode::stripmap ? radar.middle_pulse() : rows / 2;
    plan_rows(plan, radar, options, radar.is_steered() ? 0 : (origin - radar.middle_pulse()) * first.interval());

    ColumnChain last(rows, origin, first.interval());
    last.transform(FftDirection::inverse);
    double interval = last.interval();
    if (radar.mode == Mode::stripmap) {
        set_one_burst(plan, last.finish(), radar.echoes.rows);
    } else {
        const int lit = radar.echoes.rows + static_cast<int>(radar.dwell_time() * radar.prf);
        plan.burst_rows = radar.is_steered() ? lesser(lit, rows) : rows;
        plan_unfolding(plan, radar, last);
        interval = last.interval_after(unfolding_rate(radar));
    }
    place_image(plan, radar, radar.range_spacing(), interval);
    return plan;
}

Plan plan_stage(const Radar& radar, const FocusOptions& options, Stage stage) {
    auto [plan, first] = begin_plan(radar, options);
    const bool in_doppler = stage != Stage::range_compressed;
    const int rows = plan.padded.rows = in_doppler ? plan.padded.rows : radar.echoes.rows;
    if (in_doppler) {
        const int middle = rows / 2;
        const double step = plan.doppler_span / rows;
        first.modulate(middle * step - (radar.mode == Mode::stripmap ? radar.centroid : 0));
        first.transform(FftDirection::forward);
        plan.to_doppler = first.finish();
        plan.frame.y = {"Doppler", "Hz", radar.centroid - middle * step, step};
    } else {
        plan.frame.y = {"Along track", "m", -radar.middle_pulse() * radar.speed / radar.prf, radar.speed / radar.prf};
    }
    const double gain =
        std::pow(rows, -0.5 * static_cast<double>(plan.to_doppler.directions.size())) / plan.padded.columns;
    const bool migrates = stage == Stage::migration_corrected;
    for (int row = 0; row < rows; ++row) {
        Radar broadside = radar; // at zero Doppler, the pass is the pulse's matched filter
        broadside.centroid = 0;
        RowPhases& phases =
            plan.rows.emplace_back(migrates ? row_phases(radar, plan.frame.y.at(row), plan.padded.columns)
                                            : row_phases(broadside, 0, plan.padded.columns));
        phases.azimuth = {};
        phases.gain *= static_cast<float>(gain);
    }
    plan.frame.x.first = migrates ? plan.frame.x.first : radar.near_range;
    set_one_burst(plan, {}, rows);
    return plan;
}

Plan reversed(const Plan& plan, std::size_t burst) {
    Plan back = plan;
    back.input = {plan.burst_rows, plan.input.columns};
    back.to_doppler = reversed(plan.bursts.at(burst).to_image);
    for (RowPhases& row : back.rows) {
        row = {negated(row.azimuth), negated(row.compression), negated(row.scaling), row.gain};
    }
    set_one_burst(back, reversed(plan.to_doppler), plan.input.rows);
    return back;
}

} // namespace phasor::sar
