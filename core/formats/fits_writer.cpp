#include "core/base/error.hpp"
#include "core/formats/files.hpp"
#include "core/formats/fits_file.hpp"
#include "core/formats/layer_file.hpp"

#include <algorithm>
#include <array>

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

/// Its planes' frequencies are listed too, since bands with gaps are not evenly spaced.
std::vector<HeaderEntry> cube_entries(const std::vector<Layer>& planes) {
    const auto frequency = [](const Layer& plane) {
        return std::get<double>(std::ranges::find(plane.header, "RESTFRQ", &HeaderEntry::keyword)->value);
    };
    std::vector<HeaderEntry> entries{
        {"CTYPE3", "FREQ"},
        {"CRPIX3", 1.0},
        {"CRVAL3", frequency(planes.front())},
        {"CDELT3", (frequency(planes.back()) - frequency(planes.front())) / static_cast<double>(planes.size() - 1)},
        {"CUNIT3", "Hz"}};
    for (int number = 1; const Layer& plane : planes) {
        for (const HeaderEntry& entry : plane.header) {
            if (const std::string stem = entry.keyword == "RESTFRQ" ? "FREQ" : entry.keyword;
                stem == "FREQ" || stem == "BMAJ" || stem == "BMIN" || stem == "BPA") {
                entries.push_back({stem + std::to_string(number), entry.value, entry.comment});
            }
        }
        ++number;
    }
    return entries;
}

} // namespace

void write_fits(const std::filesystem::path& path, const Layer& layer) {
    if (!std::holds_alternative<SkyFrame>(layer.frame)) {
        throw Error("FITS is for images of the sky; write this layer as .npy");
    }
    HostPixels pixels = all_pixels(layer);
    const bool single = std::holds_alternative<std::vector<float>>(pixels);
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
        void* data = std::visit([](auto& values) -> void* { return values.data(); }, pixels);
        file.call(ffppr, single ? TFLOAT : TDOUBLE, 1, static_cast<LONGLONG>(shape.size()) * lengths[2], data);
        file.close();
    });
}

} // namespace phasor
