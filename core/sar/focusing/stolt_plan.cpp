#include "core/sar/focusing/coverage.hpp"
#include "core/sar/focusing/plan_steps.hpp"

namespace phasor::sar {
namespace {

/// Of a sampled band or a padded time, the share that the echoes may fill.
constexpr double fullest = 0.9;
/// On each side of the pulses, for what resampling and windows spread.
constexpr int guard_pulses = 32;

/// A tapered sinc, which errs by 1e-3 on a signal that fills half of its band.
std::vector<float> interpolation_kernel() {
    constexpr int taps = StoltMapping::taps;
    constexpr int before = taps / 2 - 1;
    const Window taper(WindowKind::kaiser, -47);
    std::vector<float> kernel;
    for (int step = 0; step <= StoltMapping::kernel_steps; ++step) {
        for (int tap = 0; tap < taps; ++tap) {
            const double x = tap - before - (step + 0.5) / StoltMapping::kernel_steps;
            kernel.push_back(static_cast<float>(std::sin(pi * x) / (pi * x) * taper(x / taps) / taper(0)));
        }
    }
    return kernel;
}

/// The rate of pulses that holds all of the Doppler band, and all of a burst's unfolded image.
double least_span(const Radar& radar, const Coverage& coverage) {
    if (radar.mode == Mode::stripmap && prf_holds(radar, 2 * coverage.doppler)) {
        return radar.prf;
    }
    const double reach = greater(coverage.doppler, std::abs(unfolding_rate(radar)) * coverage.image_time);
    return greater(radar.prf, 2 * reach / fullest);
}

ColumnPass pass_to_beam(const Radar& radar, const Window& window, int pulses) {
    const bool in_time = radar.mode == Mode::scansar;
    RowFactors weights;
    for (int row = 0; row < pulses && !window.is_flat(); ++row) {
        const double place =
            in_time ? radar.time_of(row) * radar.prf / radar.echoes.rows
                    : std::remainder(static_cast<double>(row) / pulses, 1) * radar.prf / radar.beam_bandwidth;
        weights.push_back({static_cast<float>(window(place)), 0});
    }
    return {{in_time ? weights : RowFactors{}, in_time ? RowFactors{} : weights}, {FftDirection::forward}};
}

StoltMapping mapping_for(const Radar& radar, const Coverage& coverage) {
    const int bins =
        padded_length(2 * (radar.echoes.columns + radar.migration() / radar.range_spacing()), "range samples");
    const int image_bins = padded_length(bins * range_fineness(radar), "range samples");
    const int pulses = padded_length(radar.echoes.rows + 2 * guard_pulses, "pulses");
    const int fine_pulses = padded_length(pulses * (least_span(radar, coverage) / radar.prf), "pulses");
    const double finer = static_cast<double>(fine_pulses) / pulses;
    return {.carrier = radar.carrier,
            .bin_width = radar.sample_rate / bins,
            .chirp_rate = radar.chirp_rate,
            .near_delay = 2 * radar.near_range / speed_of_light,
            .reference_delay = 2 * radar.reference_range() / speed_of_light,
            .centroid = radar.centroid,
            .steering_rate = radar.steering_rate(),
            .first_time = radar.time_of(0),
            .pulse_interval = 1 / radar.prf,
            .fine_interval = 1 / (finer * radar.prf),
            .bins = bins,
            .image_bins = image_bins,
            .middle_column = static_cast<int>(static_cast<double>(radar.middle_sample()) * image_bins / bins),
            .pulses = pulses,
            .fine_pulses = fine_pulses,
            .early_pulses = static_cast<int>(guard_pulses * finer)};
}

struct LastPass {
    int origin;      ///< the row that stands for time zero after the inverse transform
    double interval; ///< of the image's rows
};

LastPass plan_strip(Plan& plan, const Radar& radar, const Coverage& coverage, StoltPlan& stolt) {
    const double interval = stolt.mapping.fine_interval;
    const auto rows = static_cast<int>(std::lround((radar.echoes.rows + 2 * extra_rows(radar)) / radar.prf / interval));
    const int origin = rows / 2;
    plan.padded.rows =
        padded_length(greater<double>(origin + coverage.image_time / fullest / interval, rows), "pulses");
    ColumnChain last(plan.padded.rows, origin, interval);
    last.transform(FftDirection::inverse);
    last.modulate(radar.centroid);
    set_one_burst(plan, last.finish(), rows);
    stolt.row_gains.assign(rows, 1);
    return {origin, interval};
}

LastPass plan_bursts(Plan& plan, const Radar& radar, const Coverage& coverage, StoltPlan& stolt) {
    const double rate = unfolding_rate(radar);
    // The second leaves room for the tails of a short burst's spectrum.
    const double period =
        greater(2 * coverage.folded_time / fullest, scansar_padding * radar.target_bandwidth() / std::abs(rate));
    plan.padded.rows = padded_length(period / stolt.mapping.fine_interval, "pulses");
    const int origin = plan.padded.rows / 2;
    ColumnChain last(plan.padded.rows, origin, stolt.mapping.fine_interval);
    last.transform(FftDirection::inverse);
    const double interval = last.interval_after(rate);
    // In the coarse steps of a padded length, so that passes with nearly the same centroid get one shape.
    plan.burst_rows = padded_length(lesser<double>(2 * coverage.image_time / interval, plan.padded.rows), "pulses");
    Radar unpatterned = radar; // the pattern is sheared, which a pass down the columns cannot follow
    unpatterned.antenna_length = 0;
    plan_unfolding(plan, unpatterned, last);
    for (int row = -plan.burst_rows / 2; row < plan.burst_rows / 2; ++row) {
        stolt.row_gains.push_back(static_cast<float>(scalloping_correction(radar, row * interval)));
    }
    return {origin, interval};
}

} // namespace

Plan plan_stolt(const Radar& radar, const FocusOptions& options) {
    static const std::vector<float> kernel = interpolation_kernel();
    const Coverage coverage(radar, radar.echoes.columns * radar.range_spacing() / 2);
    StoltPlan stolt{.mapping = mapping_for(radar, coverage), .kernel = kernel};
    StoltMapping& mapping = stolt.mapping;
    stolt.to_beam = pass_to_beam(radar, options.azimuth_window, mapping.pulses);

    const double finer = static_cast<double>(mapping.image_bins) / mapping.bins;
    Plan plan{.input = radar.echoes,
              .padded = {0, mapping.image_bins},
              .image = {0, static_cast<int>(std::lround(radar.echoes.columns * finer))},
              .middle_sample = mapping.middle_column,
              .doppler_span = 1 / mapping.fine_interval,
              .range_window = range_window(radar, options.range_window, mapping.bins)};
    const bool stripmap = radar.mode == Mode::stripmap;
    const LastPass last =
        stripmap ? plan_strip(plan, radar, coverage, stolt) : plan_bursts(plan, radar, coverage, stolt);
    place_image(plan, radar, radar.range_spacing() / finer, last.interval);

    const int rows = plan.padded.rows;
    const double time_shift = mapping.first_time + last.origin * mapping.fine_interval;
    const double chirp = stripmap ? 0 : 1 / unfolding_rate(radar); // anticipates the unfolding
    for (int row = 0; row < rows; ++row) {
        const double baseband = std::remainder(static_cast<double>(row) / rows, 1) * plan.doppler_span;
        const double doppler = radar.centroid + baseband;
        stolt.rows.push_back({radar.carrier * radar.sine(doppler),
                              placing_turns(radar, doppler) + baseband * (baseband * chirp / 2 - time_shift)});
    }
    // Each transform multiplies the energy by its length.
    mapping.gain = static_cast<float>(1 / std::sqrt(std::pow(rows, stripmap ? 2 : 3) * mapping.pulses *
                                                    mapping.fine_pulses * mapping.bins * mapping.image_bins));
    plan.stolt = std::move(stolt);
    return plan;
}

} // namespace phasor::sar
