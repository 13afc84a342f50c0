#include "core/base/error.hpp"
#include "core/formats/files.hpp"
#include "core/formats/layers/fits_cube.hpp"
#include "core/formats/layers/layer_file.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace phasor {
namespace {

std::vector<HeaderEntry> coordinate_entries(const SkyFrame& frame) {
    const double right_ascension = frame.centre.right_ascension / degree;
    std::vector<HeaderEntry> entries{{"CTYPE1", "RA---SIN", ""},
                                     {"CRPIX1", frame.reference.x + 1, ""},
                                     {"CRVAL1", right_ascension - 360 * std::floor(right_ascension / 360), ""},
                                     {"CDELT1", -frame.cell / degree, ""},
                                     {"CUNIT1", "deg", ""},
                                     {"CTYPE2", "DEC--SIN", ""},
                                     {"CRPIX2", frame.reference.y + 1, ""},
                                     {"CRVAL2", frame.centre.declination / degree, ""},
                                     {"CDELT2", frame.cell / degree, ""},
                                     {"CUNIT2", "deg", ""},
                                     {"LONPOLE", 180.0, "the default differs at the north pole"},
                                     {"RADESYS", frame.system, ""}};
    if (frame.system == "FK5" || frame.system == "FK4") {
        entries.push_back({"EQUINOX", frame.system == "FK5" ? 2000.0 : 1950.0, ""});
    }
    return entries;
}

void write_image(const std::filesystem::path& path, const Layer& layer) {
    const bool single = pixel_type(layer) == float_pixels;
    const Shape shape = layer.raster->shape();
    std::vector<HeaderEntry> entries = coordinate_entries(std::get<SkyFrame>(layer.frame));
    entries.insert(entries.end(), {{"BUNIT", layer.unit, ""}, {"ORIGIN", "Phasor " PHASOR_VERSION, ""}});
    entries.insert(entries.end(), layer.header.begin(), layer.header.end());
    const int axes = std::ranges::count(entries, "CTYPE4", &HeaderEntry::keyword) > 0 ? 4 : 2;

    write_atomically(path, [&](const std::filesystem::path& temporary) {
        FitsFile file = FitsFile::create(temporary);
        std::array<long, 4> lengths{shape.columns, shape.rows, layer.planes ? std::ssize(*layer.planes) : 1, 1};
        file.call(ffcrim, single ? FLOAT_IMG : DOUBLE_IMG, axes, lengths.data());
        file.write(entries);
        LONGLONG next = 1;
        for_each_band(layer, [&](const Region& band, HostPixels& pixels) {
            const auto count = static_cast<LONGLONG>(band.shape.size());
            file.call(ffppr, single ? TFLOAT : TDOUBLE, std::exchange(next, next + count), count, data_of(pixels));
        });
        if (layer.planes) {
            write_beams(file, *layer.planes);
        }
        file.close();
    });
}

} // namespace

void write_fits(const std::filesystem::path& path, const Layer& layer) {
    if (!std::holds_alternative<SkyFrame>(layer.frame)) {
        throw Error("FITS is for images of the sky; write this layer as .npy");
    }
    write_image(path, layer.planes ? as_fits_cube(layer) : layer);
}

} // namespace phasor
