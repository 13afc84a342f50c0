#include "core/formats/simulation_files.hpp"

#include "core/base/error.hpp"
#include "core/formats/number_table.hpp"

#include <fmt/format.h>

#include <cmath>

namespace phasor {

radio::ArrayLayout read_layout(const std::filesystem::path& path) {
    const auto coordinate = [](std::vector<std::string> names) {
        return TableColumn{std::move(names), true, Dimension::length};
    };
    const auto rows =
        read_number_table(path, {coordinate({"east", "e", "x", "easting"}), coordinate({"north", "n", "y"}),
                                 coordinate({"up", "u", "z", "height", "h", "elevation"})});
    if (rows.size() < 2) {
        throw Error(fmt::format("{}: an array needs at least two stations", path.string()));
    }
    // Only a place on the Earth's surface is this far from the origin.
    const auto is_geocentric = [](const TableRow& row) {
        return std::abs(std::hypot(row.values[0], row.values[1], row.values[2]) - 6.37e6) < 3e4;
    };
    std::vector<std::array<double, 3>> positions;
    for (const TableRow& row : rows) {
        if (is_geocentric(row) != is_geocentric(rows.front())) {
            throw Error(
                fmt::format("{}, line {}: Earth-centred and local positions are mixed", path.string(), row.line));
        }
        positions.push_back({row.values[0], row.values[1], row.values[2]});
    }
    radio::ArrayLayout layout = is_geocentric(rows.front()) ? radio::layout_from_geocentric(positions)
                                                            : radio::ArrayLayout{.stations = positions};
    layout.name = path.stem().string();
    return layout;
}

radio::SkyModel read_sky_model(const std::filesystem::path& path, SkyPosition phase_centre) {
    const auto rows = read_number_table(path, {{{"ra", "raj2000"}, true, Dimension::angle, degree, 15 * degree},
                                               {{"dec", "dej2000", "decj2000"}, true, Dimension::angle, degree, degree},
                                               {{"flux", "i"}, true, Dimension::flux},
                                               {{"major", "maj", "bmaj"}, false, Dimension::angle, arcsecond},
                                               {{"minor", "min", "bmin"}, false, Dimension::angle, arcsecond},
                                               {{"pa", "bpa", "angle", "position"}, false, Dimension::angle, degree},
                                               {{"alpha", "spectral", "spix", "si"}, false}});
    radio::SkyModel sky;
    for (const auto& [line, values] : rows) {
        const auto refuse = [&, line = line](std::string_view why) {
            throw Error(fmt::format("{}, line {}: {}", path.string(), line, why));
        };
        if (std::abs(values[1]) > 90 * degree) {
            refuse("the declination is beyond a pole");
        }
        if (values[3] < 0 || values[4] < 0) {
            refuse("a size is negative");
        }
        const Direction direction = direction_of({values[0], values[1]}, phase_centre);
        if (direction.n <= 0) {
            refuse("the source is more than 90 degrees from the phase centre; set right-ascension and declination");
        }
        sky.push_back({direction.l, direction.m, values[2], values[3], values[4] > 0 ? values[4] : values[3], values[5],
                       values[6]});
    }
    return sky;
}

} // namespace phasor
