#include "core/formats/gdal/gdal_frame.hpp"

#include "core/formats/georeference.hpp"

#include <ogr_srs_api.h>

#include <cmath>
#include <span>

namespace phasor::gdal {
namespace {

constexpr std::array identity{0.0, 1.0, 0.0, 0.0, 0.0, 1.0};

/// Where a GeoTIFF keeps the names of axes that are not a map's.
std::array<std::pair<const char*, std::string*>, 4> axis_keys(PlainFrame& frame) {
    return {
        {{"X_NAME", &frame.x.name}, {"X_UNIT", &frame.x.unit}, {"Y_NAME", &frame.y.name}, {"Y_UNIT", &frame.y.unit}}};
}

std::string well_known_text(OGRSpatialReferenceH system) {
    char* text = nullptr;
    if (system != nullptr && CALL_GDAL(OSRExportToWkt, system, &text) != OGRERR_NONE) {
        CALL_GDAL(VSIFree, text);
        const std::array<const char*, 2> newer{"FORMAT=WKT2", nullptr};
        CALL_GDAL(OSRExportToWktEx, system, &text, newer.data());
    }
    return text_of(OWNED_BY_GDAL(text, VSIFree).get());
}

/// ENVI's points are in latitude and longitude, but GDAL gives them no system.
std::string system_of_envi_points(GDALDatasetH dataset) {
    std::string stated = metadata(dataset, "coordinate_system_string", "ENVI");
    std::erase_if(stated, [](char letter) { return letter == '{' || letter == '}'; });
    const std::string system = stated.empty() ? "" : well_known_text(system_from_text(stated).get());
    return system.starts_with("GEOG") ? system : SRS_WKT_WGS84_LAT_LONG;
}

PlainFrame frame_of_control_points(GDALDatasetH dataset) {
    const std::span stored(CALL_GDAL(GDALGetGCPs, dataset), CALL_GDAL(GDALGetGCPCount, dataset));
    if (stored.empty()) {
        return {};
    }
    Georeference map{identity, well_known_text(CALL_GDAL(GDALGetGCPSpatialRef, dataset))};
    if (driver_of(dataset) == "ENVI" && map.system.empty() && !metadata(dataset, "geo_points", "ENVI").empty()) {
        map.system = system_of_envi_points(dataset);
    }
    for (const GDAL_GCP& point : stored) {
        map.control_points.push_back({point.dfGCPPixel, point.dfGCPLine, {point.dfGCPX, point.dfGCPY, point.dfGCPZ}});
    }
    return {.map = std::move(map)};
}

void store_control_points(GDALDatasetH dataset, const Georeference& map) {
    std::string no_name;
    std::vector<GDAL_GCP> stored;
    for (const auto& [column, row, place] : own_control_points(map)) {
        stored.push_back({no_name.data(), no_name.data(), column, row, place[0], place[1], place[2]});
    }
    require(CALL_GDAL(GDALSetGCPs, dataset, static_cast<int>(stored.size()), stored.data(), map.system.c_str()) ==
            CE_None);
}

} // namespace

std::shared_ptr<void> system_from_text(const std::string& text) {
    OGRSpatialReferenceH system = CALL_GDAL(OSRNewSpatialReference, text.c_str());
    return OWNED_BY_GDAL(system, OSRRelease);
}

PlainFrame map_frame(const std::array<double, 6>& transform, OGRSpatialReferenceH system) {
    const Georeference map{transform, well_known_text(system)};
    if (transform[2] != 0 || transform[4] != 0 || !std::isnormal(transform[1]) || !std::isnormal(transform[5])) {
        return {.map = map};
    }
    PlainFrame frame{{"x", "map units", transform[0] + transform[1] / 2, transform[1]},
                     {"y", "map units", transform[3] + transform[5] / 2, transform[5]},
                     map};
    if (system != nullptr) {
        const bool geographic = CALL_GDAL(OSRIsGeographic, system) != 0;
        frame.x.name = geographic ? "Longitude" : "Easting";
        frame.y.name = geographic ? "Latitude" : "Northing";
        frame.x.unit = frame.y.unit = geographic                                           ? "deg"
                                      : CALL_GDAL(OSRGetLinearUnits, system, nullptr) == 1 ? "m"
                                                                                           : "map units";
    }
    return frame;
}

PlainFrame frame_of(GDALDatasetH dataset) {
    std::array<double, 6> transform{};
    if (CALL_GDAL(GDALGetGeoTransform, dataset, transform.data()) != CE_None || transform == identity) {
        return frame_of_control_points(dataset);
    }
    PlainFrame frame = map_frame(transform, CALL_GDAL(GDALGetSpatialRef, dataset));
    for (const auto& [key, text] : axis_keys(frame)) {
        const std::string stated = metadata(dataset, key);
        *text = stated.empty() ? *text : stated;
    }
    return frame;
}

void store_frame(GDALDatasetH dataset, PlainFrame frame) {
    if (!frame.map && frame.x.unit == PlainFrame().x.unit) {
        return;
    }
    Georeference map =
        frame.map.value_or(Georeference{{frame.x.at(-0.5), frame.x.step, 0, frame.y.at(-0.5), 0, frame.y.step}});
    if (!map.control_points.empty()) {
        store_control_points(dataset, map);
        return;
    }
    require(CALL_GDAL(GDALSetGeoTransform, dataset, map.transform.data()) == CE_None);
    if (!map.system.empty()) {
        require(CALL_GDAL(GDALSetProjection, dataset, map.system.c_str()) == CE_None);
        return;
    }
    for (const auto& [key, text] : axis_keys(frame)) {
        require(CALL_GDAL(GDALSetMetadataItem, dataset, key, text->c_str(), nullptr) == CE_None);
    }
}

} // namespace phasor::gdal
