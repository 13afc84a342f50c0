#include "core/cfar/radar_check.hpp"

#include "core/formats/arrays/array_repairs.hpp"
#include "core/workbench/array_parameters.hpp"

#include <fmt/format.h>

namespace phasor::cfar {
namespace {

constexpr int surveyed_samples = 1 << 18;
constexpr int surveyed_pulses = 64;

constexpr float echo_over_median = 40;
constexpr int lobe_bins = 3; ///< an echo this near to either end of a half spills into the other
constexpr double nearly_all = 0.9;

/// As one word of a command.
std::string typed(double value, Dimension dimension, int digits) {
    std::string text = format_quantity(value, dimension, digits);
    std::erase(text, ' ');
    return text;
}

} // namespace

RadarCheck::RadarCheck(const Cube& cube)
    : survey_(cube, 0, {lesser(surveyed_samples / cube.samples(), surveyed_pulses), cube.samples()}) {}

std::optional<Note> RadarCheck::doubt(const Settings& settings) {
    if (settings.choice<InputKind>("input-kind") == InputKind::fmcw) {
        return doubt_beat(settings);
    }
    return settings.text("compression") == "matched" ? doubt_pulse(settings) : std::nullopt;
}

RadarCheck::BeatSides RadarCheck::measure_beat() const {
    const std::vector<float> powers = survey_.spectra();
    const float least_echo = echo_over_median * median_of(powers);
    const int bins = survey_.shape.columns;
    BeatSides energy;
    double total = 0;
    for (std::size_t index = 0; index < powers.size(); ++index) {
        const int bin = survey_.shape.pixel(index).column;
        const int from_zero = lesser(bin, bins - bin);
        if (powers[index] > least_echo && from_zero > lobe_bins) {
            total += powers[index];
            if (from_zero < bins / 2 - lobe_bins) {
                (bin == from_zero ? energy.positive : energy.negative) += powers[index];
            }
        }
    }
    return total > 0 ? BeatSides{energy.positive / total, energy.negative / total} : BeatSides{};
}

std::optional<Note> RadarCheck::doubt_beat(const Settings& settings) {
    if (!sides_) {
        sides_ = measure_beat();
    }
    if ((has_falling_chirp(settings) ? sides_->positive : sides_->negative) < nearly_all) {
        return std::nullopt;
    }
    return Note("nearly all the echoes' energy is in the far half of the ranges. Unless the targets are there, I and Q "
                "are probably swapped, or else chirp-rate has the wrong sign; the two give opposite speeds",
                swap_iq_remedy(settings));
}

std::optional<Note> RadarCheck::doubt_pulse(const Settings& settings) {
    const Pulse given = pulse_from(settings, survey_.shape.columns);
    if (given_ != given) {
        fitted_ = fit_pulse(survey_, given);
        given_ = given;
    }
    const bool is_reversed = fitted_.slope != given.slope;
    const bool is_moved = fitted_.centre != given.centre;
    const double rate = settings.number("sample-rate");
    const std::string centre = typed(fitted_.centre * rate, Dimension::frequency, 4);
    if (!is_reversed) {
        if (!is_moved) {
            return std::nullopt;
        }
        return Note(
            fmt::format("the echoes' band is centred on {}, not on band-centre, which moves every range", centre),
            {{"band-centre", centre}});
    }
    const double off_the_mirror = std::abs(std::remainder(fitted_.centre + given.centre, 1));
    if (is_moved && off_the_mirror < std::abs(given.centre) / 2) {
        return Note("the echoes are the mirror image of this pulse, so I and Q are probably swapped",
                    swap_iq_remedy(settings));
    }
    constexpr int typed_digits = 9;
    Remedy remedy{{"chirp-rate", typed(-settings.number("chirp-rate"), Dimension::sweep, typed_digits)}};
    if (is_moved) {
        remedy["band-centre"] = centre;
    }
    return Note(fmt::format("the echoes sweep the other way{}: chirp-rate probably has the wrong sign, or else I and Q "
                            "are swapped; the two give opposite speeds",
                            is_moved ? ", around " + centre : ""),
                remedy);
}

} // namespace phasor::cfar
