#include "core/radio/simulator/simulation_files.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/formats/arrays/array_repairs.hpp"
#include "core/formats/files.hpp"
#include "core/radio/data/earth.hpp"
#include "core/radio/simulator/fits_sky.hpp"
#include "core/radio/simulator/number_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace phasor {
namespace {

using enum TableColumn::Need;
using Positions = std::vector<std::array<double, 3>>;

enum LayoutForm : std::uint8_t { east_north_up, x_y_z, longitude_latitude };

std::vector<TableForm> layout_forms() {
    const auto length = [](std::vector<std::string> names, TableColumn::Need need = required) {
        return TableColumn{std::move(names), need, Dimension::length, "m"};
    };
    const auto angle = [](std::vector<std::string> names) {
        return TableColumn{std::move(names), required, Dimension::angle, "deg", degree};
    };
    const std::vector<std::string> heights{"height", "h", "altitude", "alt", "elevation", "elev", "up", "z"};
    return {{length({"east", "e", "easting"}), length({"north", "n"}),
             length({"up", "u", "height", "h", "elevation", "z"})},
            {length({"x"}), length({"y"}), length({"z", "up", "u", "height", "h", "elevation"})},
            {angle({"longitude", "lon", "long", "lng"}), angle({"latitude", "lat"}), length(heights, optional)}};
}

double spread_of(const Positions& positions, std::size_t axis) {
    const auto [low, high] = std::ranges::minmax(positions, {}, [&](const auto& position) { return position[axis]; });
    return high[axis] - low[axis];
}

double width_of(const Positions& positions) {
    return std::hypot(spread_of(positions, 0), spread_of(positions, 1));
}

/// Degrees that were taken as metres give an array far too small for its place, or far steeper than any ground.
bool look_like_degrees(const Positions& positions) {
    const auto is_angles = [](const auto& position) {
        return std::abs(position[0]) <= 360 && std::abs(position[1]) <= 360;
    };
    const double width = width_of(positions);
    const double offset = std::hypot(positions.front()[0], positions.front()[1]);
    return std::ranges::all_of(positions, is_angles) && width > 0 &&
           (offset > 10 * width || spread_of(positions, 2) > 3 * width);
}

/// Axes that were taken for others tilt an array. A few stations may lie anyhow, and wide arrays curve with the Earth.
bool is_too_steep(const Positions& stations) {
    constexpr std::size_t fewest_stations = 6;
    constexpr double widest = 5e5;
    constexpr double steepest = 0.2;
    const double width = width_of(stations);
    return stations.size() >= fewest_stations && width < widest && spread_of(stations, 2) > steepest * width;
}

bool is_on_earth_in_kilometres(const std::array<double, 3>& position) {
    return radio::is_on_earth({1e3 * position[0], 1e3 * position[1], 1e3 * position[2]});
}

/// A map's eastings and northings may be as large as the Earth's radius, so the header decides.
bool is_called_local(const NumberTable& table) {
    return table.has_header && table.form == east_north_up;
}

Positions positions_in(const NumberTable& table, const std::filesystem::path& path) {
    Positions positions;
    for (const auto& [line, values] : table.rows) {
        if (table.form == longitude_latitude && std::abs(values[1]) > 90 * degree) {
            throw Error(fmt::format("{}, line {}: the latitude is beyond a pole", path.string(), line));
        }
        positions.push_back(table.form == longitude_latitude ? radio::geocentric({values[0], values[1], values[2]})
                                                             : std::array{values[0], values[1], values[2]});
        if (table.form == longitude_latitude && !radio::is_on_earth(positions.back())) {
            throw Error(fmt::format("{}, line {}: the height is far from the ground", path.string(), line));
        }
        if (!is_called_local(table) && radio::is_on_earth(positions.back()) != radio::is_on_earth(positions.front())) {
            throw Error(fmt::format("{}, line {}: Earth-centred and local positions are mixed", path.string(), line));
        }
    }
    return positions;
}

enum SkyColumn : std::uint8_t {
    ra_column,
    dec_column,
    flux_column,
    major_column,
    minor_column,
    angle_column,
    index_column,
    frequency_column,
    peak_column
};

TableForm sky_form() {
    return {{{"ra", "raj2000", "rightascension", "right"}, required, Dimension::angle, "deg", 15 * degree},
            {{"dec", "de", "dej2000", "decj2000", "declination"}, required, Dimension::angle, "deg", degree},
            {{"flux", "i", "stokesi", "fluxdensity", "s"}, required, Dimension::flux, "Jy"},
            {{"major", "maj", "bmaj"}, optional, Dimension::angle, "arcsec"},
            {{"minor", "min", "bmin"}, optional, Dimension::angle, "arcsec"},
            {{"pa", "bpa", "angle", "position", "orientation"}, optional, Dimension::angle, "deg"},
            {{"alpha", "spectral", "spix", "spi", "si"}, optional},
            {{"frequency", "freq", "freq0", "reffreq", "reference", "ref"}, only_by_title, Dimension::frequency, "Hz"},
            {{"peak_jy_per_beam"}, only_by_title}};
}

/// From a title such as "flux_150MHz"; else zero.
double frequency_in(std::string title) {
    std::ranges::replace_if(
        title, [](char c) { return std::string_view("_()[]").find(c) != std::string_view::npos; }, ' ');
    std::string previous;
    for (const std::string_view word : list_items(title)) {
        const std::string quantity = (parse_number(previous) ? previous : "") + std::string(word);
        if (std::string_view text = quantity; lower_case(word).ends_with("hz") && take_number(text)) {
            return parse_quantity(quantity, Dimension::frequency);
        }
        previous = word;
    }
    return 0;
}

/// Phasor's catalogues list widths with the beam in them. The peak over the flux is the beam's share of the area.
void take_out_beam(radio::Source& source, double peak) {
    constexpr double rounding = 1e-6;
    const double share = peak / source.flux;
    const double beam_squared = source.major * source.minor * share;
    for (double* width : {&source.major, &source.minor}) {
        *width = share < 1 - rounding ? std::sqrt(greater(*width * *width - beam_squared, 0.0)) : 0;
    }
}

std::vector<std::string> notes_on(const NumberTable& table, const std::filesystem::path& path) {
    std::vector<std::string> notes;
    notes.reserve(table.notes.size());
    for (const std::string& note : table.notes) {
        notes.push_back(fmt::format("in {}, {}", path.filename().string(), note));
    }
    return notes;
}

bool is_fits(const std::filesystem::path& path) {
    return extension_of(path) == ".fits" || extension_of(path) == ".fit";
}

} // namespace

bool is_sky_picture(const std::filesystem::path& path) {
    const std::array others{".png", ".jpg", ".jpeg", ".gif",  ".bmp", ".webp",
                            ".pgm", ".ppm", ".tif",  ".tiff", ".npy", ".mat"};
    return is_fits(path) || std::ranges::count(others, extension_of(path)) > 0;
}

SkyPicture read_sky_picture(const std::filesystem::path& path, Progress& progress) {
    SkyPicture picture = is_fits(path) ? naming_the_file(path, [&] { return radio::read_fits_sky(path); })
                                       : SkyPicture{read_picture(path, progress)};
    blank_non_finite(picture.fluxes);
    const std::span pixels(picture.fluxes.numbers.data(), picture.fluxes.numbers.size());
    const float brightest = std::ranges::max(pixels);
    if (picture.fluxes.is_complex || !(brightest > 0)) {
        throw Error(path.string() + ": a sky must hold brightness, and this is complex or black all over");
    }
    if (!is_fits(path)) {
        std::ranges::transform(pixels, pixels.begin(), [=](float value) { return value / brightest; });
    }
    return picture;
}

radio::ArrayLayout read_layout(const std::filesystem::path& path) {
    const NumberTable table = read_number_table(path, layout_forms());
    if (table.rows.size() < 2) {
        throw Error(fmt::format("{}: an array needs at least two stations", path.string()));
    }
    const Positions positions = positions_in(table, path);
    if (!table.has_header && look_like_degrees(positions)) {
        throw Error(
            fmt::format("{}: the positions look like degrees; add a header line that names lon, lat and height, "
                        "or east, north and up",
                        path.string()));
    }
    const bool may_be_geocentric = !is_called_local(table);
    radio::ArrayLayout layout = may_be_geocentric && radio::is_on_earth(positions.front())
                                    ? radio::layout_from_geocentric(positions)
                                    : radio::ArrayLayout{.stations = positions};
    if (may_be_geocentric && std::ranges::all_of(positions, is_on_earth_in_kilometres)) {
        throw Error(fmt::format("{}: the positions look like Earth-centred kilometres; add a header line such as "
                                "'x_km y_km z_km', or one that names east, north and up",
                                path.string()));
    }
    if (may_be_geocentric && is_too_steep(layout.stations)) {
        throw Error(fmt::format("{}: the array would be steeper than any ground. If these are X, Y and Z from the "
                                "array's centre, add that centre to them; else add a header line that names east, "
                                "north and up",
                                path.string()));
    }
    layout.name = path.stem().string();
    layout.notes = notes_on(table, path);
    return layout;
}

SkyList read_sky_model(const std::filesystem::path& path, SkyPosition phase_centre, std::optional<double> frequency) {
    NumberTable table = read_number_table(path, {sky_form()});
    if (table.has_spare_numbers) {
        throw Error(
            fmt::format("{}: its lines have more numbers than known columns; add a header line that names every column",
                        path.string()));
    }
    std::erase_if(table.unused_titles, [](const std::string& title) {
        return std::ranges::count(std::array{"name", "id", "source"}, lower_case(title)) > 0;
    });
    if (!table.unused_titles.empty()) {
        table.notes.push_back(fmt::format("these columns are not used: {}", fmt::join(table.unused_titles, ", ")));
    }
    for (const std::string& title : {table.titles[ra_column], table.titles[dec_column]}) {
        if (title.find("1950") != std::string::npos) {
            throw Error(
                fmt::format("{}: the column '{}' is of B1950; convert the positions to J2000", path.string(), title));
        }
    }
    if (!table.titles[peak_column].empty()) {
        table.notes.emplace_back("the widths are a catalogue's, so a round beam is taken out of them");
    }
    const double title_frequency = frequency_in(table.titles[flux_column]);
    SkyList sky{.notes = notes_on(table, path)};
    for (const auto& [line, values] : table.rows) {
        const auto refuse = [&, line = line](std::string_view why) {
            throw Error(fmt::format("{}, line {}: {}", path.string(), line, why));
        };
        const SkyPosition position{values[ra_column], values[dec_column]};
        const Direction direction = direction_of(position, phase_centre);
        radio::Source source{direction.l,          direction.m,          values[flux_column], values[major_column],
                             values[minor_column], values[angle_column], values[index_column]};
        const double own_frequency = values[frequency_column] != 0 ? values[frequency_column] : title_frequency;
        if (std::abs(position.right_ascension) > 360 * degree) {
            refuse("the right ascension is beyond 24 h or 360 deg; 12:30:49 counts hours, and 12d30m49s degrees");
        }
        if (constexpr double steepest = 20; std::abs(source.spectral_index) > steepest) {
            refuse(
                fmt::format("no source has the spectral index {:g}; check the columns, or write 0 where it is unknown",
                            source.spectral_index));
        }
        if (std::abs(position.declination) > 90 * degree) {
            refuse("the declination is beyond a pole");
        }
        if (source.major < 0 || source.minor < 0) {
            refuse("a size is negative");
        }
        if (direction.n <= 0) {
            refuse("the source is more than 90 degrees from the phase centre; set right-ascension and declination");
        }
        if (own_frequency != 0 && own_frequency < 1e6) {
            refuse("the frequency is below 1 MHz; give its unit in the header");
        }
        source.minor = source.minor > 0 ? source.minor : source.major;
        if (values[peak_column] != 0) {
            take_out_beam(source, values[peak_column]);
        }
        if (own_frequency != 0 && frequency) {
            source.flux *= std::pow(*frequency / own_frequency, source.spectral_index);
        }
        sky.sources.push_back(source);
    }
    return sky;
}

} // namespace phasor
