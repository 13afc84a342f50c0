#include "core/cfar/channels.hpp"

#include "core/base/decibels.hpp"
#include "core/cfar/survey.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace phasor::cfar {
namespace {

constexpr Shape surveyed{16, 1024};

// As ratios of power.
constexpr double echo_over_noise = 100;
constexpr double rounding_below_peak = 1e-11;

/// The share of samples that differ from the next.
constexpr double least_changes_of_noise = 0.1;

/// The noise powers' standard deviation over their mean. Up to here, the false alarms rise by less than half.
constexpr double harmless_spread = 0.12;
/// Twice the standard error of a median of tapered cells, times the root of their number.
constexpr double chance_spread = 5;

struct Level {
    double noise;
    double peak;
    std::size_t cells; ///< that these were measured on
};

/// From all over one map of a stack, without the cells that hold no data.
std::vector<float> map_powers(const Cube& cube, int channel) {
    const Shape map{cube.pulses(), cube.samples()};
    std::vector<float> powers;
    for (std::size_t index = 0; index < map.size(); index += divide_up(map.size(), surveyed.size()) | 1U) {
        const auto [row, column] = map.pixel(index);
        const Complex<float> cell = cube.array.pairs()[cube.array.shape.index(row * cube.channels + channel, column)];
        if (const float power = cube.was_real ? cell.re : cell.norm(); power > 0 && std::isfinite(power)) {
            powers.push_back(power);
        }
    }
    return powers;
}

Level level_of(const Cube& cube, int channel, InputKind kind) {
    const std::vector<float> powers =
        kind == InputKind::map ? map_powers(cube, channel) : Survey(cube, channel, surveyed).spectra();
    return {median_of(powers), powers.empty() ? 0 : std::ranges::max(powers), powers.size()};
}

/// As a converter with no input is, whose last bit flips now and then.
bool is_nearly_constant(const Cube& cube, int channel) {
    const Shape steps{cube.pulses(), cube.samples() - 1};
    double probes = 0;
    double changes = 0;
    for (std::size_t index = 0; index < steps.size(); index += divide_up(steps.size(), surveyed.size()) | 1U) {
        const auto [row, column] = steps.pixel(index);
        const Complex<float>* cell = cube.array.pairs() + cube.array.shape.index(row * cube.channels + channel, column);
        probes += 1;
        changes += cell[0].re != cell[1].re || cell[0].im != cell[1].im ? 1 : 0;
    }
    return changes < least_changes_of_noise * probes;
}

/// It holds neither noise nor an echo. To be quiet is not enough, since the loud channel may be the faulty one.
bool is_dead(const Cube& cube, int channel, const Level& level) {
    return level.peak <= level.noise ||
           (level.peak < echo_over_noise * level.noise && is_nearly_constant(cube, channel));
}

bool lines_are_equal(const Cube& cube, int row, int other_row) {
    const auto line = [&](int place) {
        return std::as_bytes(std::span(cube.array.pairs() + cube.array.shape.index(place, 0), cube.samples()));
    };
    return std::ranges::equal(line(row), line(other_row));
}

/// Every pulse is the same, as a test pattern's are, so it has no noise.
bool is_stuck(const Cube& cube, int channel) {
    int pulse = 1;
    while (pulse < cube.pulses() && lines_are_equal(cube, channel, pulse * cube.channels + channel)) {
        ++pulse;
    }
    return pulse > 1 && pulse == cube.pulses();
}

/// A copy repeats the other's noise, so it adds no look.
bool is_copy(const Cube& cube, int channel, int of) {
    int pulse = 0;
    while (pulse < cube.pulses() &&
           lines_are_equal(cube, pulse * cube.channels + channel, pulse * cube.channels + of)) {
        ++pulse;
    }
    return pulse == cube.pulses();
}

void note_left_out(Cube& cube, const std::vector<int>& channels, std::string_view as) {
    if (!channels.empty()) {
        cube.array.notes.emplace_back(fmt::format("{} of the {} channels {} {}, and left out: {} (counted from 0)",
                                                  channels.size(), cube.channels, channels.size() == 1 ? "is" : "are",
                                                  as, fmt::join(channels, ", ")));
    }
}

void keep_channels(Cube& cube, const std::vector<int>& kept) {
    const auto count = static_cast<int>(kept.size());
    HostArray array(Shape{cube.pulses() * count, cube.samples()}, true);
    Cpu::for_each(array.shape, [&](int row, int column) {
        array.pairs()[array.shape.index(row, column)] =
            cube.array.pairs()[cube.array.shape.index(row / count * cube.channels + kept[row % count], column)];
    });
    array.notes = std::move(cube.array.notes);
    cube.array = std::move(array);
    cube.channels = count;
}

bool have_unequal_noise(const std::vector<Level>& levels) {
    double sum = 0;
    double squares = 0;
    double allowed = harmless_spread;
    for (const Level& level : levels) {
        if (level.noise <= rounding_below_peak * level.peak) {
            return false;
        }
        sum += level.noise;
        squares += level.noise * level.noise;
        allowed = greater(allowed, harmless_spread + chance_spread / std::sqrt(static_cast<double>(level.cells)));
    }
    return static_cast<double>(levels.size()) * squares / (sum * sum) - 1 > allowed * allowed;
}

void equalise(Cube& cube, const std::vector<Level>& levels, InputKind kind) {
    std::vector<float> noises(levels.size());
    std::ranges::transform(levels, noises.begin(), [](const Level& level) { return static_cast<float>(level.noise); });
    const float common = median_of(noises);
    const bool holds_powers = kind == InputKind::map && cube.was_real;
    std::vector<float> gains(levels.size());
    std::ranges::transform(noises, gains.begin(),
                           [&](float noise) { return holds_powers ? common / noise : std::sqrt(common / noise); });
    Cpu::for_each(cube.array.shape, [&](int row, int column) {
        Complex<float>& sample = cube.array.pairs()[cube.array.shape.index(row, column)];
        sample = sample * gains[row % cube.channels];
    });
    const auto [least, most] = std::ranges::minmax(noises);
    cube.array.notes.emplace_back(
        fmt::format("the channels' noise differs by {:.1f} dB, so each was scaled to the median channel's",
                    decibels(most / least)));
}

} // namespace

void balance_channels(Cube& cube, InputKind kind) {
    if (cube.channels == 1) {
        return;
    }
    std::vector<Level> levels(cube.channels);
    parallel_for(levels.size(),
                 [&](std::size_t channel) { levels[channel] = level_of(cube, static_cast<int>(channel), kind); });
    for (int channel = 0; channel < cube.channels; ++channel) {
        if (is_stuck(cube, channel)) {
            levels[channel] = {};
        }
    }
    std::vector<int> live;
    std::vector<Level> live_levels;
    std::vector<int> dead;
    std::vector<int> copies;
    for (int channel = 0; channel < cube.channels; ++channel) {
        const auto is_original = [&](int other) {
            return levels[other].noise == levels[channel].noise && is_copy(cube, channel, other);
        };
        if (is_dead(cube, channel, levels[channel])) {
            dead.push_back(channel);
        } else if (std::ranges::any_of(live, is_original)) {
            copies.push_back(channel);
        } else {
            live.push_back(channel);
            live_levels.push_back(levels[channel]);
        }
    }
    if (live.empty()) {
        return;
    }
    note_left_out(cube, dead, "dead");
    note_left_out(cube, copies, "copied from another");
    if (std::ssize(live) < cube.channels) {
        keep_channels(cube, live);
    }
    if (have_unequal_noise(live_levels)) {
        equalise(cube, live_levels, kind);
    }
}

} // namespace phasor::cfar
