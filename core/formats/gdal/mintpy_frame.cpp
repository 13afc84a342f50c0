#include "core/formats/gdal/mintpy_frame.hpp"

#include "core/base/text.hpp"
#include "core/formats/gdal/gdal_frame.hpp"

#include <ogr_srs_api.h>

#include <algorithm>
#include <cmath>

namespace phasor::gdal {
namespace {

std::string text_in(GDALGroupH group, const char* name) {
    GDALAttributeH attribute = CALL_GDAL(GDALGroupGetAttribute, group, name);
    const auto owner = OWNED_BY_GDAL(attribute, GDALAttributeRelease);
    return owner ? lower_case(trimmed(text_of(CALL_GDAL(GDALAttributeReadAsString, attribute)))) : "";
}

/// EPSG's, or 0 if the file does not tell.
int system_code(GDALGroupH root) {
    constexpr int wgs_84 = 4326;
    constexpr int utm_north = 32600;
    constexpr int utm_south = 32700;
    if (const double code = parse_number(text_in(root, "EPSG")).value_or(0); code > 0 && code < 1e6) {
        return static_cast<int>(code);
    }
    if (const std::string zone = text_in(root, "UTM_ZONE"); zone.ends_with('n') || zone.ends_with('s')) {
        const double number = parse_number(zone.substr(0, zone.size() - 1)).value_or(0);
        return number >= 1 && number <= 60 ? (zone.ends_with('n') ? utm_north : utm_south) + static_cast<int>(number)
                                           : 0;
    }
    return text_in(root, "X_UNIT").starts_with("deg") ? wgs_84 : 0;
}

} // namespace

PlainFrame mintpy_frame(GDALGroupH root, Shape shape, std::vector<std::string>& notes) {
    if (text_in(root, "X_FIRST").empty()) {
        return {};
    }
    const auto number = [&](const char* name, double otherwise = NAN) {
        return parse_number(text_in(root, name)).value_or(otherwise);
    };
    // The first place is the outer corner of the first pixel.
    const std::array transform{number("X_FIRST"), number("X_STEP"), 0.0, number("Y_FIRST"), 0.0, number("Y_STEP")};
    if (!std::ranges::all_of(transform, [](double term) { return std::isfinite(term); }) ||
        number("LENGTH", shape.rows) != shape.rows || number("WIDTH", shape.columns) != shape.columns) {
        notes.emplace_back("X_FIRST and X_STEP are not applied: their grid is incomplete, or has another size");
        return {};
    }
    auto system = system_from_text("");
    if (const int code = system_code(root);
        code == 0 || CALL_GDAL(OSRImportFromEPSG, system.get(), code) != OGRERR_NONE) {
        system.reset();
        notes.emplace_back("X_FIRST and X_STEP place it on a map, but it names no known reference system");
    }
    return map_frame(transform, system.get());
}

} // namespace phasor::gdal
