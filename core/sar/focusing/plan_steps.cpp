#include "core/sar/focusing/plan_steps.hpp"

#include "core/base/error.hpp"
#include "core/device/fft.hpp"

#include <fmt/format.h>

namespace phasor::sar {
namespace {

/// Squint shears what is fully focused, so this is the rectangle that fits within it.
Region whole_part(const Radar& radar, const Plan& plan) {
    // An aperture longer than a strip leaves nothing whole.
    const bool too_short = radar.mode == Mode::stripmap && radar.dwell_time() * radar.prf > radar.echoes.rows;
    const double length = radar.whole_length() - radar.whole_width() * std::abs(radar.tangent(radar.centroid));
    const int half_rows = too_short ? 0 : clamped(static_cast<int>(length / plan.frame.y.step), 0, plan.burst_rows) / 2;
    const int half_columns = static_cast<int>(radar.whole_width() / plan.frame.x.step / 2);
    return {{plan.burst_rows / 2 - half_rows, plan.middle_sample - half_columns},
            {2 * half_rows + plan.bursts.back().offset, 2 * half_columns}};
}

} // namespace

double unfolding_rate(const Radar& radar) {
    if (radar.mode == Mode::scansar) {
        return radar.doppler_rate();
    }
    return radar.steering_rate() / radar.steering_factor;
}

double placing_turns(const Radar& radar, double doppler) {
    // Stationary phase leaves an eighth of a turn from each of the two chirps.
    return (1 - sign_of(radar.chirp_rate)) / 8 + doppler * radar.squint_time();
}

int padded_length(double minimum, std::string_view what) {
    constexpr double longest = 1 << 22;
    if (!(minimum <= longest)) {
        throw UsageError(fmt::format("these parameters need {:.3g} {} with padding; check their units", minimum, what));
    }
    return fast_fft_length(minimum);
}

std::vector<float> range_window(const Radar& radar, const Window& window, int columns) {
    std::vector<float> weights(columns, 1);
    for (int bin = 0; bin < columns && !window.is_flat(); ++bin) {
        weights[bin] =
            static_cast<float>(window(std::remainder(1.0 * bin / columns, 1) * radar.sample_rate / radar.bandwidth()));
    }
    return weights;
}

double scalloping_correction(const Radar& radar, double time) {
    constexpr int steps = 8;
    constexpr double faintest = 0.1; // beyond it, only noise would be raised
    double mean = 0;
    for (int step = 0; step < steps; ++step) {
        mean += radar.pattern(unfolding_rate(radar) * time + ((step + 0.5) / steps - 0.5) * radar.target_bandwidth()) /
                steps;
    }
    return 1 / greater(mean, faintest);
}

void plan_unfolding(Plan& plan, const Radar& radar, const ColumnChain& folded) {
    const double rate = unfolding_rate(radar);
    const double interval = folded.interval_after(rate);
    const int middle = plan.burst_rows / 2;
    const auto rows_in = [&](double periods) { return periods * radar.burst_period / interval; };
    for (int burst = 0; burst < radar.bursts; ++burst) {
        const auto offset = static_cast<int>(std::lround(rows_in(burst)));
        ColumnChain chain = folded;
        chain.convolve_with_chirp(rate, middle + rows_in(burst) - offset);
        chain.modulate(radar.centroid);
        if (radar.antenna_length > 0) {
            chain.multiply([&](double t) { return Complex<double>{scalloping_correction(radar, t), 0}; });
        }
        const int seam = middle + static_cast<int>(std::lround(rows_in(burst + 0.5)));
        plan.bursts.push_back({chain.finish(), offset, burst == 0 ? 0 : plan.bursts.back().end_row,
                               burst + 1 == radar.bursts ? offset + plan.burst_rows : seam});
    }
    plan.image.rows = plan.bursts.back().end_row;
    plan.azimuth_chirp = rate * interval * interval;
}

void set_one_burst(Plan& plan, ColumnPass last, int rows) {
    plan.bursts = {{.to_image = std::move(last), .end_row = rows}};
    plan.burst_rows = rows;
    plan.image.rows = rows;
}

void place_image(Plan& plan, const Radar& radar, double spacing, double interval) {
    const int middle_row = plan.burst_rows / 2;
    plan.frame = {
        {"Slant range", "m", radar.reference_range() - plan.middle_sample * spacing, spacing},
        {"Along track", "m", radar.speed * (radar.squint_time() - middle_row * interval), radar.speed * interval}};
    plan.shear = radar.tangent(radar.centroid) * spacing / plan.frame.y.step;
    plan.whole = whole_part(radar, plan);
}

} // namespace phasor::sar
