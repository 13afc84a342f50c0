#include "core/cfar/chain.hpp"

#include "core/base/window.hpp"
#include "core/cfar/pulse.hpp"
#include "core/device/fft.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace phasor::cfar {
namespace {

/// With a sum of squares of 1, so that it keeps the noise's power.
std::vector<float> sampled_window(const Settings& settings, const char* name, int length) {
    const Window window(settings.choice<WindowKind>(name), settings.number("side-lobes"));
    std::vector<float> weights(length);
    for (int i = 0; i < length; ++i) {
        weights[i] = static_cast<float>(window((i + 0.5) / length - 0.5));
    }
    const double norm = std::sqrt(std::inner_product(weights.begin(), weights.end(), weights.begin(), 0.0));
    std::ranges::transform(weights, weights.begin(), [&](float weight) { return weight / norm; });
    return weights;
}

/// The least distance at which cells are as good as independent. `correlation(lag)` is that of their powers.
template <class Correlation>
int independent_spacing(int cells, const Correlation& correlation) {
    constexpr double tolerated = 0.035;
    int spacing = 1;
    const auto within = [&](int lag) { return 2 * lag <= cells ? correlation(lag) : 0.0; };
    while (within(spacing) + within(2 * spacing) > tolerated) {
        ++spacing;
    }
    return spacing;
}

/// For the bins of a transform of `length`, after a window.
int spacing_of_bins(const std::vector<float>& window, int length) {
    return independent_spacing(length, [&](int lag) {
        Complex<double> sum{};
        for (int i = 0; i < std::ssize(window); ++i) {
            sum += unit_phasor<double>(1.0 * lag * i / length) * (window[i] * window[i]);
        }
        return sum.norm();
    });
}

/// Only the cells whose whole echo was recorded are kept: the others would have another noise, or ghosts.
void plan_compression(ChainPlan& plan, const Settings& settings) {
    std::vector<Complex<float>> pulse = pulse_from(settings, plan.map.columns).samples();
    const auto length = static_cast<int>(pulse.size());
    std::ranges::transform(pulse, sampled_window(settings, "range-window", length), pulse.begin(), std::multiplies());
    plan.spacing.column = independent_spacing(2 * length, [&](int lag) {
        Complex<float> sum{};
        for (int i = lag; i < length; ++i) {
            sum.add_product(pulse[i], pulse[i - lag].conjugate());
        }
        return static_cast<double>(sum.norm());
    });
    plan.line_length = fast_fft_length(plan.map.columns);
    plan.map.columns -= length - 1;
    plan.range_filter = matched_filter(std::move(pulse), plan.line_length);
}

void plan_doppler(ChainPlan& plan, const Settings& settings, bool is_fmcw) {
    const std::string mti = settings.optional_text("mti").value_or(is_fmcw || plan.map.rows < 3 ? "none" : "two-pulse");
    const int order = mti == "none" ? 0 : mti == "two-pulse" ? 1 : 2;
    const int pulses = plan.map.rows;
    if (order > 0 && pulses < order + 2) {
        throw UsageError(fmt::format("mti {} needs at least {} pulses, and there are {}", mti, order + 2, pulses));
    }
    plan.canceller = std::array<std::array<float, 3>, 3>{{{1, 0, 0}, {-1, 1, 0}, {1, -2, 1}}}.at(order);
    const std::vector<float>& window = plan.doppler_window = sampled_window(settings, "doppler-window", pulses - order);
    plan.spacing.row = spacing_of_bins(window, pulses);

    // A row's noise gain is the transform of the canceller's autocorrelation times the window's.
    const auto overlap = [](const auto& values, int lag) {
        return lag < std::ssize(values) ? std::transform_reduce(values.begin() + lag, values.end(), values.begin(), 0.0,
                                                                std::plus(), std::multiplies<double>())
                                        : 0;
    };
    std::array<double, 3> terms{};
    for (int lag = 0; lag <= order; ++lag) {
        terms.at(lag) = overlap(plan.canceller, lag) * overlap(window, lag);
    }
    for (int bin = -(pulses / 2); bin < pulses - pulses / 2; ++bin) {
        const double angle = 2 * pi * bin / pulses;
        plan.row_scales.push_back(
            static_cast<float>(1 / (terms[0] + 2 * terms[1] * std::cos(angle) + 2 * terms[2] * std::cos(2 * angle))));
    }
}

void plan_axes(ChainPlan& plan, const Settings& settings, int samples, bool is_fmcw) {
    const auto rate = settings.optional_number("sample-rate");
    const auto slope = settings.optional_number("chirp-rate");
    const auto prf = settings.optional_number("prf");
    const auto carrier = settings.optional_number("carrier");
    plan.raw_frame = {{"Sample", "count"}, {"Pulse", "count"}};
    PlainAxis& range = plan.frame.x = {"Range", "cells"};
    if (rate && (!is_fmcw || slope.value_or(0) != 0)) {
        const double delay = is_fmcw ? *rate / samples / std::abs(slope.value_or(1)) : 1 / *rate;
        range = {"Range", "m", settings.number("near-range"), speed_of_light / 2 * delay};
    }
    PlainAxis& doppler = plan.frame.y = {"Doppler", "bins"};
    if (prf && carrier) { // a beat signal's phase grows with range, and an echo's falls
        doppler = {"Range rate", "m/s", 0, (is_fmcw ? 1 : -1) * speed_of_light / (2 * *carrier) * *prf / plan.map.rows};
    } else if (prf) {
        doppler = {"Doppler", "Hz", 0, *prf / plan.map.rows};
    }
    const int middle = plan.map.rows / 2;
    doppler.first = -middle * doppler.step;
}

} // namespace

ChainPlan plan_chain(const Settings& settings, const Cube& cube) {
    const bool is_fmcw = settings.choice<InputKind>("input-kind") == InputKind::fmcw;
    ChainPlan plan{.channels = cube.channels,
                   .map = {cube.pulses(), cube.samples()},
                   .line_length = cube.samples(),
                   .spacing = {1, 1}};
    if (is_fmcw) {
        plan.range_window = sampled_window(settings, "range-window", cube.samples());
        plan.spacing.column = spacing_of_bins(plan.range_window, cube.samples());
        plan.map.columns = cube.was_real ? divide_up(cube.samples(), 2) : cube.samples(); // the rest is their mirror
        plan.range_wraps = !cube.was_real;
        plan.range_direction = has_falling_chirp(settings) ? FftDirection::inverse : FftDirection::forward;
    } else if (settings.text("compression") == "matched") {
        plan_compression(plan, settings);
    }
    if (constexpr auto most = std::numeric_limits<int>::max(); Shape{plan.channels, plan.line_length}.size() > most) {
        throw Error(fmt::format("one pulse has {} channels of {} samples, and may have {} in all; check axes",
                                plan.channels, cube.samples(), format_count(most)));
    }
    plan_doppler(plan, settings, is_fmcw);
    plan_axes(plan, settings, cube.samples(), is_fmcw);
    return plan;
}

} // namespace phasor::cfar
