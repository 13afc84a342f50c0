#include "core/formats/files.hpp"
#include "core/formats/georeference.hpp"
#include "core/formats/layers/layer_file.hpp"

#include <fmt/format.h>

namespace phasor {
namespace {

/// ENVI counts pixels from 1, and has only latitude and longitude for them.
std::string point_lines(const Georeference& map) {
    if (!map.system.starts_with("GEOG")) {
        throw Error("its control points are not in latitude and longitude; write it as GeoTIFF, which keeps them");
    }
    std::vector<std::string> lines;
    for (const auto& [column, row, place] : own_control_points(map)) {
        lines.push_back(fmt::format(" {}, {}, {}, {}", column + 1, row + 1, place[1], place[0]));
    }
    return fmt::format("geo points = {{\n{}}}\ncoordinate system string = {{{}}}\n", fmt::join(lines, ",\n"),
                       map.system);
}

std::string map_lines(const PlainFrame& frame) {
    if (!frame.map) {
        return "";
    }
    if (!frame.map->control_points.empty()) {
        return point_lines(*frame.map);
    }
    const auto& to_map = frame.map->transform;
    const std::string& system = frame.map->system;
    if (to_map[2] != 0 || to_map[4] != 0) {
        throw Error("the map is rotated; write it as GeoTIFF, which keeps that");
    }
    return fmt::format("map info = {{{}, 1, 1, {}, {}, {}, {}}}\n",
                       frame.x.unit == "deg" ? "Geographic Lat/Lon" : "Arbitrary", to_map[0], to_map[3], to_map[1],
                       -to_map[5]) +
           (system.empty() ? "" : fmt::format("coordinate system string = {{{}}}\n", system));
}

} // namespace

void write_envi(const std::filesystem::path& path, const Layer& layer) {
    constexpr std::array types{4, 5, 6, 1, 3}; // of HostPixels
    const Shape shape = layer.raster->shape();
    const std::string text = fmt::format(
        "ENVI\nsamples = {}\nlines = {}\nbands = 1\nheader offset = 0\nfile type = ENVI Standard\n"
        "data type = {}\ninterleave = bsq\nbyte order = 0\n{}",
        shape.columns, shape.rows, types.at(pixel_type(layer)), map_lines(std::get<PlainFrame>(layer.frame)));
    // With the whole name before it, the header cannot be that of another file.
    const std::filesystem::path header = path.string() + ".hdr";
    require_writable(header);
    write_stream(path, [&](std::ostream& file) { write_pixels(file, layer); });
    write_file(header, {text});
}

} // namespace phasor
