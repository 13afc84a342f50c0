#include "core/radio/simulator/fits_sky.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/formats/files.hpp"
#include "core/formats/fits_file.hpp"
#include "core/radio/io/flux_unit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <sstream>

namespace phasor::radio {
namespace {

/// Rows are the world's axes and columns the image's; radians per pixel.
using PixelMatrix = std::array<std::array<double, 2>, 2>;

bool has_matrix(const FitsFile& file, const std::string& stem) {
    return std::ranges::any_of(std::array{"1_1", "1_2", "2_1", "2_2"},
                               [&](const char* place) { return file.text(stem + place).has_value(); });
}

/// In radians.
double unit_of_axis(const FitsFile& file, std::size_t axis) {
    const std::string unit = file.text(fmt::format("CUNIT{}", axis)).value_or("");
    if (unit.empty() || lower_case(unit).starts_with("deg")) {
        return degree;
    }
    return parse_quantity("1 " + unit, Dimension::angle);
}

/// From CD, else from CDELT with PC, else from CDELT with CROTA2.
PixelMatrix pixel_matrix(const FitsFile& file) {
    const std::array steps{file.number("CDELT1").value_or(0), file.number("CDELT2").value_or(0)};
    const double turn = has_matrix(file, "PC") ? 0 : file.number("CROTA2").value_or(0) * degree;
    const PixelMatrix rotation{{{std::cos(turn), -std::sin(turn)}, {std::sin(turn), std::cos(turn)}}};
    PixelMatrix matrix{};
    for (std::size_t world = 0; world < 2; ++world) {
        for (std::size_t pixel = 0; pixel < 2; ++pixel) {
            const auto element = [&](const char* stem) {
                return file.number(fmt::format("{}{}_{}", stem, world + 1, pixel + 1));
            };
            double step = rotation[world][pixel] * steps[pixel];
            if (has_matrix(file, "CD")) {
                step = element("CD").value_or(0);
            } else if (has_matrix(file, "PC")) {
                step = file.number(fmt::format("CDELT{}", world + 1)).value_or(1) *
                       element("PC").value_or(world == pixel ? 1 : 0);
            }
            matrix[world][pixel] = step * unit_of_axis(file, world + 1);
        }
    }
    return matrix;
}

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

/// Of the middle pixel, before the picture is turned.
std::optional<SkyPosition> place_of_middle(const FitsFile& file, const SkyPicture& picture, const PixelMatrix& matrix) {
    const auto right_ascension = file.number("CRVAL1");
    const auto declination = file.number("CRVAL2");
    if (!right_ascension || !declination) {
        return std::nullopt;
    }
    const double l = (picture.middle.column + 1 - file.number("CRPIX1").value_or(0)) * matrix[0][0];
    const double m = (picture.middle.row + 1 - file.number("CRPIX2").value_or(0)) * matrix[1][1];
    return SkyFrame{.centre = {*right_ascension * unit_of_axis(file, 1), *declination * unit_of_axis(file, 2)},
                    .cell = 1}
        .to_sky({-l, m});
}

/// Types read "RA---SIN" or "GLON-CAR": four letters of coordinate, and then the projection.
void apply_coordinates(const FitsFile& file, SkyPicture& picture) {
    const std::string type = upper_case(file.text("CTYPE1").value_or(""));
    const std::string coordinate = type.substr(0, lesser<std::size_t>(type.find('-'), 4));
    const std::string projection = type.size() > 5 ? type.substr(5) : "";
    const bool is_latitude = coordinate == "DEC" || coordinate.ends_with("LAT") || coordinate.ends_with("LT");
    if (coordinate != "RA" && !coordinate.ends_with("LON") && !coordinate.ends_with("LN") && !is_latitude) {
        if (!type.empty()) {
            picture.notes.push_back(
                fmt::format("the sky's axis {} is not one of the sky, so sky-width sets its size", type));
        }
        return;
    }
    const PixelMatrix matrix = pixel_matrix(file);
    if (matrix == PixelMatrix{}) {
        return;
    }
    const double cell = std::abs(matrix[0][0]);
    const double fault = std::abs(std::abs(matrix[1][1]) - cell) + std::abs(matrix[0][1]) + std::abs(matrix[1][0]);
    // LONPOLE turns an image about its reference point. Upright is 180 degrees, or 0 for cylindrical projections.
    const double pole = file.number("LONPOLE").value_or(180);
    const bool is_turned = pole != 180 && (pole != 0 || projection == "SIN" || projection == "TAN");
    if (is_latitude || is_turned || !(fault < 1e-6 * cell)) {
        throw Error("a sky's pixels must be square and not rotated, with north up; regrid it first");
    }
    picture.cell = cell;
    if (coordinate == "RA") {
        picture.place = place_of_middle(file, picture, matrix);
    } else {
        picture.notes.push_back(fmt::format("the sky's {} axis is laid along right ascension", coordinate));
    }
    if (projection != "SIN" && !projection.empty()) {
        picture.notes.push_back(fmt::format("the sky's {} projection is laid out as SIN", projection));
    }
    turn_north_up(picture, matrix[0][0] > 0, matrix[1][1] < 0);
}

/// The share of one pixel in what a unit is counted per, such as "beam", "sr-1" or "arcsec-2"; NaN if that is no area.
double pixel_share(const FitsFile& file, std::string area, std::optional<double> cell) {
    if (area.ends_with("-1")) {
        area.resize(area.size() - 2);
    }
    std::erase(area, '-');
    if (area.starts_with("pix")) {
        return 1;
    }
    const double beam =
        pi / (4 * std::numbers::ln2) * file.number("BMAJ").value_or(0) * file.number("BMIN").value_or(0);
    const std::map<std::string, double> areas{{"beam", beam * degree * degree},
                                              {"sr", 1},
                                              {"deg2", degree * degree},
                                              {"arcmin2", 3600 * arcsecond * arcsecond},
                                              {"arcsec2", arcsecond * arcsecond}};
    const auto found = areas.find(area);
    if (found == areas.end()) {
        return NAN;
    }
    if (!cell || !(found->second > 0)) {
        throw Error(
            fmt::format("its unit is per {}, but the header lacks {}", area, cell ? "the beam" : "the pixel's size"));
    }
    return *cell * *cell / found->second;
}

/// The janskys in a pixel of value 1. FITS writes "Jy/beam", "Jy beam-1", "beam-1 Jy" and "Jy.beam**-1" alike.
double flux_scale(const FitsFile& file, std::optional<double> cell) {
    const std::string unit = file.text("BUNIT").value_or("");
    if (unit.empty()) {
        return 1;
    }
    std::string plain = unit;
    std::erase_if(plain, [](char c) { return std::string_view("*^()").find(c) != std::string_view::npos; });
    std::ranges::replace_if(plain, [](char c) { return c == '/' || c == '.'; }, ' ');
    std::optional<double> janskys;
    std::vector<std::string> areas;
    std::istringstream words(plain);
    for (std::string word; words >> word;) {
        if (!janskys && janskys_in(word)) {
            janskys = janskys_in(word);
        } else {
            areas.push_back(lower_case(word));
        }
    }
    const double scale =
        janskys && areas.size() < 2 ? *janskys * pixel_share(file, areas.empty() ? "pixel" : areas.front(), cell) : NAN;
    if (std::isnan(scale)) {
        throw Error("its unit is " + unit + "; a sky needs Jy/pixel, Jy/beam or Jy/sr");
    }
    return scale;
}

bool is_one_image(const FitsFile& file) {
    const double axes = file.number("NAXIS").value_or(0);
    for (int axis = 3; axis <= axes; ++axis) {
        if (file.number(fmt::format("NAXIS{}", axis)) != 1) {
            return false;
        }
    }
    return axes >= 2 && file.text("GROUPS") != "T";
}

} // namespace

SkyPicture read_fits_sky(const std::filesystem::path& path) {
    const FitsFile file = FitsFile::open(path);
    if (!is_one_image(file)) {
        throw Error("a sky needs a single image in the first header");
    }
    const std::vector lengths{file.number("NAXIS2").value_or(0), file.number("NAXIS1").value_or(0)};
    require_file_to_hold(lengths[0] * lengths[1] * std::abs(file.number("BITPIX").value_or(0)) / 8,
                         std::filesystem::file_size(path));
    SkyPicture picture{HostArray(lengths, false)};
    const std::span pixels(picture.fluxes.numbers.data(), picture.fluxes.shape.size());
    int has_blanks = 0;
    file.call(ffgpve, 1, 1, std::ssize(pixels), NAN, pixels.data(), &has_blanks);
    apply_coordinates(file, picture);
    std::ranges::transform(pixels, pixels.begin(), [scale = flux_scale(file, picture.cell)](float value) {
        return static_cast<float>(value * scale);
    });
    return picture;
}

} // namespace phasor::radio
