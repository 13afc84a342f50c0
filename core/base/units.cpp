#include "core/base/units.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <vector>

namespace phasor {
namespace {

struct Unit {
    Dimension dimension;
    std::string_view name;
    double scale;
    bool written = true; ///< false for spellings that are only read
};

// Written units stand in rising order.
constexpr auto units = std::to_array<Unit>({
    {Dimension::angle, "uas", 1e-6 * arcsecond},
    {Dimension::angle, "mas", 1e-3 * arcsecond},
    {Dimension::angle, "arcsec", arcsecond},
    {Dimension::angle, "arcmin", 60 * arcsecond},
    {Dimension::angle, "deg", degree},
    {Dimension::angle, "rad", 1, false},
    {Dimension::angle, "µas", 1e-6 * arcsecond, false},
    {Dimension::angle, "μas", 1e-6 * arcsecond, false},
    {Dimension::angle, "asec", arcsecond, false},
    {Dimension::angle, "\"", arcsecond, false},
    {Dimension::angle, "″", arcsecond, false},
    {Dimension::angle, "amin", 60 * arcsecond, false},
    {Dimension::angle, "'", 60 * arcsecond, false},
    {Dimension::angle, "′", 60 * arcsecond, false},
    {Dimension::angle, "°", degree, false},
    {Dimension::angle, "h", 15 * degree, false},
    {Dimension::angle, "degrees", degree, false},
    {Dimension::length, "mm", 1e-3, false},
    {Dimension::length, "cm", 1e-2, false},
    {Dimension::length, "m", 1},
    {Dimension::length, "km", 1e3},
    {Dimension::length, "metres", 1, false},
    {Dimension::length, "meters", 1, false},
    {Dimension::frequency, "Hz", 1},
    {Dimension::frequency, "kHz", 1e3},
    {Dimension::frequency, "MHz", 1e6},
    {Dimension::frequency, "GHz", 1e9},
    {Dimension::time, "us", 1e-6},
    {Dimension::time, "ms", 1e-3},
    {Dimension::time, "s", 1},
    {Dimension::time, "min", 60},
    {Dimension::time, "h", 3600},
    {Dimension::speed, "m/s", 1},
    {Dimension::speed, "km/s", 1e3, false},
    {Dimension::speed, "km/h", 1 / 3.6, false},
    {Dimension::sweep, "Hz/s", 1},
    {Dimension::sweep, "MHz/s", 1e6},
    {Dimension::sweep, "MHz/ms", 1e9},
    {Dimension::sweep, "MHz/us", 1e12},
    {Dimension::sweep, "MHz/µs", 1e12, false},
    {Dimension::sweep, "GHz/s", 1e9, false},
    {Dimension::sweep, "GHz/ms", 1e12, false},
    {Dimension::sweep, "THz/s", 1e12, false},
    {Dimension::flux, "uJy", 1e-6},
    {Dimension::flux, "mJy", 1e-3},
    {Dimension::flux, "Jy", 1},
    {Dimension::bytes, "B", 1},
    {Dimension::bytes, "KiB", 0x1p10},
    {Dimension::bytes, "MiB", 0x1p20},
    {Dimension::bytes, "GiB", 0x1p30},
    {Dimension::bytes, "TiB", 0x1p40},
    {Dimension::bytes, "M", 0x1p20, false},
    {Dimension::bytes, "G", 0x1p30, false},
    {Dimension::bytes, "MB", 1e6, false},
    {Dimension::bytes, "GB", 1e9, false},
    {Dimension::bytes, "TB", 1e12, false},
});

std::string unit_advice(Dimension dimension) {
    std::vector<std::string_view> names;
    for (const Unit& unit : units) {
        if (unit.dimension == dimension && (unit.written || unit.name == "rad" || unit.name == "h")) {
            names.push_back(unit.name);
        }
    }
    return names.empty() ? "it takes no unit" : fmt::format("the units are {}", fmt::join(names, ", "));
}

} // namespace

double parse_quantity(std::string_view text, Dimension dimension) {
    std::string_view rest = trimmed(text);
    const auto number = take_number(rest);
    if (!number) {
        throw UsageError(fmt::format("'{}' is not a number", text));
    }
    if (rest.starts_with(',')) {
        throw UsageError(fmt::format("'{}' has a comma; write decimals with a point, and thousands plainly", text));
    }
    const std::string name = lower_case(trimmed(rest));
    if (name.empty()) {
        return *number;
    }
    for (const Unit& unit : units) {
        if (unit.dimension == dimension && lower_case(unit.name) == name) {
            return *number * unit.scale;
        }
    }
    throw UsageError(fmt::format("'{}' has an unknown unit; {}", text, unit_advice(dimension)));
}

std::string format_quantity(double value, Dimension dimension, int digits) {
    const double size = value == 0 ? 1 : std::abs(value) * (1 + 1e-12);
    const Unit* best = nullptr;
    for (const Unit& unit : units) {
        // People say 80 arcsec and 90 s, so the sexagesimal units take over late.
        const double from = unit.name == "arcmin" || unit.name == "min" ? 3 * unit.scale : unit.scale;
        if (unit.dimension == dimension && unit.written && (best == nullptr || from <= size)) {
            best = &unit;
        }
    }
    const double shown = round_to_digits(best == nullptr ? value : value / best->scale, digits);
    std::string number = shown != 0 && std::abs(shown) < 1e-2 ? fmt::format("{:.{}e}", shown, digits - 1)
                                                              : fmt::format("{:.{}g}", shown, std::max(digits, 7));
    if (const auto exponent = number.find("e-"); exponent != std::string::npos) {
        number = fmt::format("{}e{}", parse_number(number.substr(0, exponent)).value_or(0),
                             std::stoi(number.substr(exponent + 1)));
    }
    return best == nullptr ? number : fmt::format("{} {}", number, best->name);
}

std::string format_milliseconds(double milliseconds) {
    if (milliseconds >= 1000) {
        return format_quantity(milliseconds / 1000, Dimension::time, 3);
    }
    return fmt::format("{:.{}f} ms", milliseconds, milliseconds < 10 ? 2 : milliseconds < 100 ? 1 : 0);
}

std::string format_bytes(double bytes) {
    return format_quantity(bytes, Dimension::bytes, 3);
}

std::string format_count(std::uint64_t count) {
    return fmt::to_string(fmt::group_digits(count));
}

double round_step(double step) {
    const double decade = std::pow(10, std::floor(std::log10(step)));
    for (const double factor : {1, 2, 5}) {
        if (factor * decade >= step) {
            return factor * decade;
        }
    }
    return 10 * decade;
}

double round_to_digits(double value, int digits) {
    return parse_number(fmt::format("{:.{}g}", value, digits)).value_or(value);
}

} // namespace phasor
