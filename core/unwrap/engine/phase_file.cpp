#include "core/unwrap/engine/phase_file.hpp"

#include "core/base/text.hpp"
#include "core/formats/arrays/zero_areas.hpp"
#include "core/workbench/array_parameters.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace phasor::unwrap {
namespace {

constexpr double cycle = 2 * pi;
/// Of a cycle, for values that were rounded.
constexpr double slack = 0.005;

/// Only the ratio of the parts counts, so no scale can overflow.
float angle_of_sample(Complex<float> z) {
    return z.is_zero() || !std::isfinite(z.re) || !std::isfinite(z.im) ? no_value : std::atan2(z.im, z.re);
}

/// Makes NaN of what is missing, and returns the range of the rest.
Range blank_missing(HostArray& phase, float blank) {
    float least = HUGE_VALF;
    float most = -HUGE_VALF;
    for (float& value : numbers_of(phase)) {
        value = std::isfinite(value) && value != blank ? value : no_value;
        least = value < least ? value : least;
        most = value > most ? value : most;
    }
    return {least, most};
}

double reach(Range values) {
    return greater(-values.low, values.high);
}

std::string chosen_unit(const Settings& settings, const HostArray& phase, Range values, std::vector<Note>& notes) {
    const auto stated = angle_unit(phase.unit);
    const auto given = settings.optional_text("phase-unit");
    if (!stated && !phase.unit.empty() && phase.unit != "1") {
        notes.emplace_back(fmt::format("the file gives its unit as '{}', which is no angle", phase.unit));
    }
    if (given && stated && given != stated) {
        notes.emplace_back(fmt::format("the phase was read in {}, but the file says {}", *given, *stated),
                           Remedy{{"phase-unit", *stated}});
    }
    if (!given && !stated && phase.is_from_bytes && reach(values) > cycle) {
        notes.emplace_back("the phase is stored in bytes, and was read as 256 to a cycle");
        return "bytes";
    }
    return given.value_or(stated.value_or("radians"));
}

void require_wrapped(const Settings& settings, const std::string& unit, Range values) {
    const auto fits = [&](std::string_view one) { return reach(values) * radians_in(one) <= (1 + slack) * cycle; };
    if (!fits(unit)) {
        throw Error(fmt::format("{}: the phase reaches {:.6g} {}, which is more than a cycle. {}", settings.input(),
                                reach(values), unit,
                                unit == "radians" && fits("degrees")
                                    ? "If it is in degrees, set phase-unit to degrees, or to bytes for 256 to a cycle; "
                                      "otherwise it is not wrapped"
                                    : "It is not a wrapped phase, or needs no-data set"));
    }
}

/// A wrapped phase fills one cycle, from zero or around it. In too small a unit it comes back unchanged.
void note_a_likelier_unit(const std::string& unit, Range values, std::vector<Note>& notes) {
    constexpr double least_filled = 0.9;
    const auto fills = [&](double period) {
        const bool is_within =
            values.low >= 0 ? values.high <= (1 + slack) * period : reach(values) <= (0.5 + slack) * period;
        return is_within && values.high - values.low > least_filled * period;
    };
    if (unit != "cycles" && fills(1)) {
        notes.emplace_back(fmt::format("the phase spans just one unit, as cycles do, but was read in {}", unit),
                           Remedy{{"phase-unit", "cycles"}});
    } else if (unit != "radians" && fills(cycle)) {
        notes.emplace_back(fmt::format("the phase spans just 2 pi, as radians do, but was read in {}", unit),
                           Remedy{{"phase-unit", "radians"}});
    } else if (values.low < 0 && fills(2)) {
        notes.emplace_back(fmt::format(
            "the phase spans just -1 to 1, and was read in {}. If it counts half cycles, multiply it by pi first",
            unit));
    }
}

} // namespace

std::optional<std::string> angle_unit(std::string_view stated) {
    const std::string word = lower_case(trimmed(stated));
    for (const auto& [unit, spellings] : {std::pair{"radians", std::array{"rad", "radian", "rads"}},
                                          {"degrees", {"deg", "degree", "°"}},
                                          {"cycles", {"cycle", "turn", "turns"}}}) {
        if (word == unit || std::ranges::count(spellings, word) > 0) {
            return unit;
        }
    }
    return std::nullopt;
}

double radians_in(std::string_view phase_unit) {
    return phase_unit == "degrees" ? degree : phase_unit == "cycles" ? cycle : phase_unit == "bytes" ? cycle / 256 : 1;
}

Interferogram read_phase(const Settings& settings, Progress& progress) {
    HostArray phase = read_array(settings.input(), array_selection(settings),
                                 {.prefers_complex = true, .applies_unit = true}, progress);
    if (phase.is_complex) {
        return {.phase = from_complex(phase, angle_of_sample), .phase_unit = "radians"};
    }
    const auto blank = static_cast<float>(settings.optional_number("no-data").value_or(NAN));
    const Range values = blank_missing(phase, blank);
    std::vector<Note> notes;
    const std::string unit = chosen_unit(settings, phase, values, notes);
    require_wrapped(settings, unit, values);
    note_a_likelier_unit(unit, values, notes);
    const auto scale = static_cast<float>(radians_in(unit));
    if (std::isnan(blank)) {
        blank_zero_areas_of_phase(phase, static_cast<float>(cycle) / scale);
    }
    for (float& value : scale == 1 ? std::span<float>() : numbers_of(phase)) {
        value *= scale;
    }
    return {.phase = std::move(phase), .phase_unit = unit, .notes = std::move(notes)};
}

} // namespace phasor::unwrap
