#include "core/radio/io/uvfits_header.hpp"

#include "core/base/error.hpp"
#include "core/base/units.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <map>

namespace phasor {
namespace {

/// "UU---SIN" and "UU--" are UU.
std::string base_name(const std::optional<std::string>& type) {
    return type ? type->substr(0, type->find('-')) : "";
}

std::size_t count(const FitsFile& file, const std::string& keyword) {
    const double value = file.number(keyword).value_or(0);
    if (value < 0 || value > 1e12) {
        throw Error(fmt::format("{} = {} is impossible", keyword, value));
    }
    return static_cast<std::size_t>(value);
}

/// Names the formats that keep their visibilities in a table.
void refuse_table_formats(const FitsFile& file) {
    if (file.move_to_table("UV_DATA")) {
        throw Error("this is FITS-IDI, not UVFITS; convert it with CASA's importfitsidi, or AIPS's FITLD and FITTP");
    }
    if (file.move_to_table("AIPS UV")) {
        throw Error("this is the table format of AIPS's FITAB, not UVFITS; write it again with FITTP");
    }
    if (file.move_to_table("OI_WAVELENGTH")) {
        throw Error("this is OIFITS, not UVFITS");
    }
}

/// Brings an axis to the unit of this size in SI, if it names another.
void convert(UvfitsAxis& axis, const std::optional<std::string>& unit, Dimension dimension, double size) {
    if (unit && !unit->empty() && axis.reference_value) {
        const double factor = parse_quantity("1" + *unit, dimension) / size;
        *axis.reference_value *= factor;
        axis.step *= factor;
    }
}

} // namespace

int whole_number(double stored, std::string_view where) {
    if (!(std::abs(stored) < 1e9)) {
        throw Error(fmt::format("{} has {} where a whole number belongs", where, stored));
    }
    return static_cast<int>(std::lround(stored));
}

UvfitsHeader::UvfitsHeader(const FitsFile& file, std::uintmax_t file_size)
    : groups(count(file, "GCOUNT")), parameter_count(count(file, "PCOUNT")) {
    const bool has_groups = file.text("GROUPS") == "T";
    if (!has_groups || groups == 0 || count(file, "NAXIS") < 2) {
        refuse_table_formats(file);
        file.move_to_primary();
    }
    if (!has_groups) {
        throw Error("this FITS file holds no visibilities: it is an image or a table, not UVFITS");
    }
    double numbers = 1;
    for (std::size_t axis = 2; axis <= count(file, "NAXIS"); ++axis) {
        numbers *= static_cast<double>(count(file, fmt::format("NAXIS{}", axis)));
    }
    if (groups == 0 || numbers == 0) {
        throw Error("the file holds no visibilities");
    }
    const double bits = file.number("BITPIX").value_or(0);
    LONGLONG data_start = 0;
    file.call(ffghadll, nullptr, &data_start, nullptr);
    const double needed = static_cast<double>(data_start) + (numbers + static_cast<double>(parameter_count)) *
                                                                static_cast<double>(groups) * std::abs(bits) / 8;
    if (needed > static_cast<double>(file_size)) {
        throw Error(
            fmt::format("the file is truncated: its header describes {:.0f} bytes, but it has {}", needed, file_size));
    }
    data_size = static_cast<std::size_t>(numbers);
    read_axes(file);
    read_parameters(file);
}

void UvfitsHeader::read_axes(const FitsFile& file) {
    const std::map<std::string, UvfitsAxis*> known{
        {"COMPLEX", &complex},    {"STOKES", &stokes},   {"FREQ", &frequency},       {"IF", &band},
        {"RA", &right_ascension}, {"DEC", &declination}, {"GLON", &right_ascension}, {"GLAT", &declination}};
    std::size_t stride = 1;
    for (std::size_t number = 2; number <= count(file, "NAXIS"); ++number) {
        const auto key = [&](const char* stem) { return fmt::format("{}{}", stem, number); };
        UvfitsAxis axis{count(file, key("NAXIS")),
                        stride,
                        file.number(key("CRVAL")),
                        file.number(key("CRPIX")).value_or(1),
                        file.number(key("CDELT")).value_or(1),
                        file.text(key("CTYPE")).value_or("")};
        stride *= axis.length;
        std::string name = base_name(axis.type);
        if (name == "FREQ") {
            convert(axis, file.text(key("CUNIT")), Dimension::frequency, 1);
        } else if (name == "RA" || name == "DEC" || name == "GLON" || name == "GLAT") {
            convert(axis, file.text(key("CUNIT")), Dimension::angle, degree);
            if (const double angle = file.number(key("CROTA")).value_or(0); angle != 0) {
                throw Error(fmt::format("its baselines are rotated by {} degrees; undo that with AIPS's UVSRT", angle));
            }
        }
        if (name.empty() && number == 2) {
            name = "COMPLEX";
        }
        if (const auto place = known.find(name); place != known.end()) {
            *place->second = axis;
        } else if (axis.length > 1) {
            throw Error(fmt::format("axis {} has {} elements, but its type '{}' is not one of UVFITS", number,
                                    axis.length, name));
        }
    }
    if (complex.length != 2 && complex.length != 3) {
        throw Error("there is no COMPLEX axis with two or three elements");
    }
    if (!frequency.reference_value) {
        throw Error("there is no FREQ axis, so the frequencies are unknown");
    }
    if (right_ascension.length > 1 || declination.length > 1) {
        throw Error("the RA and DEC axes must have one element each");
    }
}

void UvfitsHeader::read_parameters(const FitsFile& file) {
    const std::map<std::string, GroupParameter*> known{{"UU", &u},
                                                       {"VV", &v},
                                                       {"WW", &w},
                                                       {"DATE", &date},
                                                       {"_DATE", &date},
                                                       {"BASELINE", &baseline},
                                                       {"ANTENNA1", &antenna1},
                                                       {"ANTENNA2", &antenna2},
                                                       {"SUBARRAY", &subarray},
                                                       {"SOURCE", &source},
                                                       {"SOURCE_ID", &source},
                                                       {"WEIGHT", &weight},
                                                       {"SCALE", &scale},
                                                       {"FREQID", &frequency_setup},
                                                       {"FREQSEL", &frequency_setup}};
    constexpr std::size_t most_keywords = 999;
    for (std::size_t index = 0; index < std::min(parameter_count, most_keywords); ++index) {
        const auto key = [&](const char* stem) { return fmt::format("{}{}", stem, index + 1); };
        const auto type = file.text(key("PTYPE"));
        if (type && type->ends_with("NCP")) {
            throw Error("its uvw are in the NCP projection; only SIN is supported");
        }
        if (const auto place = known.find(base_name(type)); place != known.end()) {
            place->second->parts.push_back(
                {index, file.number(key("PSCAL")).value_or(1), file.number(key("PZERO")).value_or(0)});
        }
    }
    if (!u || !v || !w) {
        throw Error("the parameters UU, VV and WW are missing");
    }
}

GroupAntennas UvfitsHeader::antennas(const Group& group) const {
    const auto whole = [](double stored) { return whole_number(stored, "a group"); };
    if (antenna1 && antenna2) {
        return {whole(antenna1(group)), whole(antenna2(group)), subarray ? whole(subarray(group)) : 1};
    }
    // The hundredths are the subarray. Arrays of more than 255 antennas use the wider of two encodings.
    constexpr int wide_offset = 65536;
    const double stored = baseline(group);
    const int code = whole(std::floor(stored + 0.005));
    const int base = code > wide_offset ? 2048 : 256;
    const int pair = code > wide_offset ? code - wide_offset : code;
    return {pair / base, pair % base, whole(subarray ? subarray(group) : 1 + 100 * (stored - code))};
}

bool UvfitsHeader::is_autocorrelation(const Group& group) const {
    const GroupAntennas pair = antennas(group);
    if (pair.first == 0 && pair.second == 0 && !(antenna1 && antenna2)) {
        return u(group) == 0 && v(group) == 0 && w(group) == 0;
    }
    return pair.first == pair.second;
}

std::vector<std::string> UvfitsHeader::correlations() const {
    constexpr int lowest_code = -8;
    constexpr std::array by_code{"YX", "XY", "YY", "XX", "LR", "RL", "LL", "RR", "unknown", "I", "Q", "U", "V"};
    if (!stokes.reference_value && stokes.length == 1) {
        return {"I"};
    }
    std::vector<std::string> names;
    for (std::size_t index = 0; index < stokes.length; ++index) {
        const double place = std::round(stokes.value(index)) - lowest_code;
        names.emplace_back(place >= 0 && place < by_code.size() ? by_code[static_cast<std::size_t>(place)] : "unknown");
    }
    return names;
}

} // namespace phasor
