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

void write_entry(const FitsFile& file, const HeaderEntry& entry) {
    constexpr int all_digits = -17;
    if (const auto* number = std::get_if<double>(&entry.value)) {
        file.call(ffpkyd, entry.keyword.c_str(), *number, all_digits, entry.comment.c_str());
    } else if (std::string text = std::get<std::string>(entry.value); !text.empty()) {
        std::ranges::replace_if(text, [](char c) { return c < ' ' || c > '~'; }, '?'); // headers are ASCII
        file.call(ffpkys, entry.keyword.c_str(), text.c_str(), entry.comment.c_str());
    }
}

} // namespace

void write_fits(const std::filesystem::path& path, const Layer& layer) {
    HostPixels pixels = layer.raster->to_host();
    const bool single = std::holds_alternative<std::vector<float>>(pixels);
    const Shape shape = layer.raster->shape();
    std::vector<HeaderEntry> entries = coordinate_entries(std::get<SkyFrame>(layer.frame));
    entries.insert(entries.end(), {{"BUNIT", layer.unit, ""}, {"ORIGIN", "Phasor " PHASOR_VERSION, ""}});
    entries.insert(entries.end(), layer.header.begin(), layer.header.end());

    write_atomically(path, [&](const std::filesystem::path& temporary) {
        FitsFile file = FitsFile::create(temporary);
        std::array<long, 2> lengths{shape.columns, shape.rows};
        file.call(ffcrim, single ? FLOAT_IMG : DOUBLE_IMG, 2, lengths.data());
        for (const HeaderEntry& entry : entries) {
            write_entry(file, entry);
        }
        void* data = std::visit([](auto& values) -> void* { return values.data(); }, pixels);
        file.call(ffppr, single ? TFLOAT : TDOUBLE, 1, static_cast<LONGLONG>(shape.size()), data);
        file.close();
    });
}

} // namespace phasor
