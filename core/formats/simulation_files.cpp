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

SkyPicture read_fits_sky(const std::filesystem::path& path) {
    const FitsFile file = FitsFile::open(path);
    if (file.number("NAXIS").value_or(0) < 2 ||
        file.number("NAXIS3").value_or(1) * file.number("NAXIS4").value_or(1) > 1 || file.text("GROUPS") == "T") {
        throw Error("a sky needs a single image in the first header");
    }
    SkyPicture picture{
        HostArray(std::vector{file.number("NAXIS2").value_or(0), file.number("NAXIS1").value_or(0)}, false)};
    const Shape shape = picture.fluxes.shape;
    float* pixels = picture.fluxes.numbers.data();
    file.call(ffgpve, 1, 1, static_cast<LONGLONG>(shape.size()), 0.0F, pixels, nullptr);

    const double step = file.number("CDELT1").value_or(file.number("CD1_1").value_or(0)) * degree;
    picture.cell =
        step != 0 && file.text("CTYPE1").value_or("").starts_with("RA") ? std::optional(std::abs(step)) : std::nullopt;
    for (int row = 0; picture.cell && step > 0 && row < shape.rows; ++row) {
        std::reverse(pixels + shape.index(row, 0), pixels + shape.index(row + 1, 0));
    }
    const double beam_area = pi / (4 * std::numbers::ln2) * file.number("BMAJ").value_or(0) *
                             file.number("BMIN").value_or(0) * degree * degree;
    if (picture.cell && beam_area > 0 && lower_case(file.text("BUNIT").value_or("")) == "jy/beam") {
        std::transform(pixels, pixels + shape.size(), pixels,
                       [beams = static_cast<float>(step * step / beam_area)](float value) { return value * beams; });
    }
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
