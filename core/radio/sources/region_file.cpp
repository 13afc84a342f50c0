#include "core/radio/sources/region_file.hpp"

#include "core/base/text.hpp"
#include "core/formats/files.hpp"

#include <fmt/format.h>

namespace phasor {

void write_regions(const std::filesystem::path& path, const Table& sources) {
    const std::string& system = std::get<SkyFrame>(sources.frame).system;
    std::string text =
        fmt::format("# Region file format: DS9 version 4.1\n{}\n", system.empty() ? "icrs" : lower_case(system));
    for (int number = 1; const std::vector<Value>& row : sources.rows) {
        const auto value = [&](std::string_view column) { return std::get<double>(row.at(sources.column(column))); };
        // DS9 counts the first axis's angle from the west.
        text += fmt::format("ellipse({:.12f},{:.12f},{:.9f}\",{:.9f}\",{:.2f}) # text={{{}}}\n", value("ra_deg"),
                            value("dec_deg"), value("major_arcsec") / 2, value("minor_arcsec") / 2,
                            value("angle_deg") + 90, number++);
    }
    write_file(path, {text});
}

} // namespace phasor
