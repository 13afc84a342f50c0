#include "core/base/error.hpp"
#include "core/formats/files.hpp"
#include "core/formats/fits_file.hpp"
#include "core/formats/layer_file.hpp"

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

/// NaN if it has none.
double stated(const Layer& plane, std::string_view keyword) {
    const auto entry = std::ranges::find(plane.header, keyword, &HeaderEntry::keyword);
    return entry == plane.header.end() ? NAN : std::get<double>(entry->value);
}

/// The axis is one of frequency only where that is even; the planes' frequencies are always listed.
std::vector<HeaderEntry> cube_entries(const std::vector<Layer>& planes) {
    const double first = stated(planes.front(), "RESTFRQ");
    const double step = (stated(planes.back(), "RESTFRQ") - first) / static_cast<double>(planes.size() - 1);
    std::vector<HeaderEntry> entries{{"CRPIX3", 1.0}};
    bool is_even = true;
    for (int index = 0; const Layer& plane : planes) {
        is_even = is_even && std::abs(stated(plane, "RESTFRQ") - first - index * step) < 1e-3 * std::abs(step);
        entries.push_back({"FREQ" + std::to_string(++index), stated(plane, "RESTFRQ"), "[Hz]"});
    }
    entries.insert(entries.end(), {{"CTYPE3", is_even ? "FREQ" : "PLANE"},
                                   {"CRVAL3", is_even ? first : 1},
                                   {"CDELT3", is_even ? step : 1},
                                   {"CUNIT3", is_even ? "Hz" : ""}});
    return entries;
}

/// As CASA and CARTA read them.
void write_beams(const FitsFile& file, const std::vector<Layer>& planes) {
    file.call(ffpkyl, "CASAMBM", 1, "a beam for each plane");
    file.call(ffcrtb, BINARY_TBL, 0, 0, nullptr, nullptr, nullptr, "BEAMS");
    int column = 0;
    for (std::string name : {"BMAJ", "BMIN", "BPA", "CHAN", "POL"}) {
        std::string form = ++column <= 3 ? "1E" : "1J";
        file.call(fficol, column, name.data(), form.data());
        file.write({{"TUNIT" + std::to_string(column), column <= 2 ? "arcsec" : column == 3 ? "deg" : ""}});
    }
    file.call(ffpkyj, "NCHAN", std::ssize(planes), "");
    file.call(ffpkyj, "NPOL", 1, "");
    for (int row = 1; const Layer& plane : planes) {
        column = 0;
        for (double value :
             {3600 * stated(plane, "BMAJ"), 3600 * stated(plane, "BMIN"), stated(plane, "BPA"), row - 1.0, 0.0}) {
            file.call(ffpcld, ++column, row, 1, 1, &value);
        }
        ++row;
    }
}

} // namespace

void write_fits(const std::filesystem::path& path, const Layer& layer) {
    if (!std::holds_alternative<SkyFrame>(layer.frame)) {
        throw Error("FITS is for images of the sky; write this layer as .npy");
    }
    const bool single = pixel_type(layer) == float_pixels;
    const Shape shape = layer.raster->shape();
    std::vector<HeaderEntry> entries = coordinate_entries(std::get<SkyFrame>(layer.frame));
    entries.insert(entries.end(), {{"BUNIT", layer.unit, ""}, {"ORIGIN", "Phasor " PHASOR_VERSION, ""}});
    std::ranges::copy_if(layer.header, std::back_inserter(entries), [&](const HeaderEntry& entry) {
        return !layer.planes || entry.keyword == "OBJECT" || entry.keyword == "TELESCOP" || entry.keyword == "STOKES";
    });
    if (layer.planes) {
        std::ranges::copy(cube_entries(*layer.planes), std::back_inserter(entries));
    }

    write_atomically(path, [&](const std::filesystem::path& temporary) {
        FitsFile file = FitsFile::create(temporary);
        std::array<long, 3> lengths{shape.columns, shape.rows, layer.planes ? std::ssize(*layer.planes) : 1};
        file.call(ffcrim, single ? FLOAT_IMG : DOUBLE_IMG, layer.planes ? 3 : 2, lengths.data());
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

} // namespace phasor
