#include "core/formats/simulation_files.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/formats/array_repairs.hpp"
#include "core/formats/files.hpp"
#include "core/formats/fits_file.hpp"
#include "core/formats/number_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace phasor {
namespace {

void turn_north_up(SkyPicture& picture, bool mirrors_columns, bool mirrors_rows) {
    const Shape shape = picture.fluxes.shape;
    float* pixels = picture.fluxes.numbers.data();
    if (mirrors_rows) { // this mirrors the columns too
        std::reverse(pixels, pixels + shape.size());
    }
    for (int row = 0; mirrors_columns != mirrors_rows && row < shape.rows; ++row) {
        std::reverse(pixels + shape.index(row, 0), pixels + shape.index(row + 1, 0));
    }
    picture.middle = {mirrors_rows ? (shape.rows - 1) / 2 : shape.rows / 2,
                      mirrors_columns ? (shape.columns - 1) / 2 : shape.columns / 2};
}

SkyPicture read_fits_sky(const std::filesystem::path& path) {
    const FitsFile file = FitsFile::open(path);
    if (file.number("NAXIS").value_or(0) < 2 ||
        file.number("NAXIS3").value_or(1) * file.number("NAXIS4").value_or(1) > 1 || file.text("GROUPS") == "T") {
        throw Error("a sky needs a single image in the first header");
    }
    const std::vector lengths{file.number("NAXIS2").value_or(0), file.number("NAXIS1").value_or(0)};
    require_file_to_hold(lengths[0] * lengths[1] * std::abs(file.number("BITPIX").value_or(0)) / 8,
                         std::filesystem::file_size(path));
    SkyPicture picture{HostArray(lengths, false)};
    const Shape shape = picture.fluxes.shape;
    float* pixels = picture.fluxes.numbers.data();
    file.call(ffgpve, 1, 1, static_cast<LONGLONG>(shape.size()), 0.0F, pixels, nullptr);

    const auto number = [&](const char* keyword, double otherwise) { return file.number(keyword).value_or(otherwise); };
    const double step = number("CD1_1", number("CDELT1", 0) * number("PC1_1", 1)) * degree;
    const double row_step = number("CD2_2", number("CDELT2", 0) * number("PC2_2", 1)) * degree;
    if (step != 0 && (file.text("CTYPE1").value_or("").starts_with("RA"))) {
        if (std::abs(std::abs(row_step / step) - 1) > 1e-6 || std::abs(number("CROTA2", 0)) +
                                                                      std::abs(number("PC1_2", 0)) +
                                                                      std::abs(number("CD1_2", 0) * degree / step) >
                                                                  1e-6) {
            throw Error("a sky's pixels must be square, with north up; regrid it first");
        }
        picture.cell = std::abs(step);
        turn_north_up(picture, step > 0, row_step < 0);
    }

    const std::string unit = file.text("BUNIT").value_or("");
    double scale = 1;
    if (const std::size_t slash = std::min(unit.find_first_of("/ "), unit.size()); slash > 0) {
        scale = parse_quantity("1" + unit.substr(0, slash), Dimension::flux);
        if (lower_case(unit).find("beam") != std::string::npos) {
            const double beam_area =
                pi / (4 * std::numbers::ln2) * number("BMAJ", 0) * number("BMIN", 0) * degree * degree;
            scale *= picture.cell && beam_area > 0
                         ? step * step / beam_area
                         : throw Error("its unit is per beam, but the header lacks the beam or the pixel's size");
        } else if (slash < unit.size() && lower_case(unit).find("pix") == std::string::npos) {
            throw Error("its unit is " + unit + "; a sky needs Jy/pixel or Jy/beam");
        }
    }
    std::transform(pixels, pixels + shape.size(), pixels,
                   [=](float value) { return static_cast<float>(value * scale); });
    return picture;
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
    SkyPicture picture = is_fits(path) ? naming_the_file(path, [&] { return read_fits_sky(path); })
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
