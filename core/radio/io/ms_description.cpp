#include "core/radio/io/ms_description.hpp"

#include "core/base/error.hpp"
#include "core/radio/data/earth.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

namespace phasor::radio {
namespace {

/// A subtable that has a column and some rows.
std::optional<CasaTable> table_with(const CasaTable& set, const std::string& name, const std::string& column) {
    if (!set.has_subtable(name)) {
        return std::nullopt;
    }
    CasaTable table = set.subtable(name);
    return table.has(column) ? std::optional(std::move(table)) : std::nullopt;
}

void set_spectral_frame(const CasaTable& set, const std::vector<unsigned>& windows, ObservationInfo& info) {
    // In the order of casacore's codes.
    constexpr std::array words{"SOURCE",   "LSRK",     "LSRD",     "BARYCENT", "GEOCENTR",
                               "TOPOCENT", "GALACTOC", "LOCALGRP", "CMBDIPOL"};
    const auto table = table_with(set, "SPECTRAL_WINDOW", "MEAS_FREQ_REF");
    if (!table) {
        return;
    }
    const auto codes = table->scalars<int>("MEAS_FREQ_REF");
    std::set<std::string> frames;
    for (const unsigned window : windows) {
        frames.insert(codes[window] >= 0 && codes[window] < std::ssize(words) ? words[codes[window]] : "");
    }
    if (frames.size() == 1) {
        info.spectral_frame = *frames.begin();
    } else if (frames.size() > 1) {
        info.notes.emplace_back("its spectral windows are in different frames; their frequencies are used as stored");
    }
}

std::optional<double> rest_frequency(const CasaTable& set, std::size_t field, const std::vector<unsigned>& windows) {
    const auto fields = table_with(set, "FIELD", "SOURCE_ID");
    const auto sources = table_with(set, "SOURCE", "REST_FREQUENCY");
    if (!fields || !sources) {
        return std::nullopt;
    }
    const int source = fields->scalars<int>("SOURCE_ID")[field];
    const auto ids = sources->scalars<int>("SOURCE_ID");
    const auto window_ids = sources->scalars<int>("SPECTRAL_WINDOW_ID");
    std::set<double> lines;
    for (std::size_t row = 0; row < ids.size; ++row) {
        const bool is_read = window_ids[row] < 0 || std::ranges::count(windows, window_ids[row]) > 0;
        if (ids[row] == source && is_read && sources->filled("REST_FREQUENCY", {row}).front()) {
            const double line = sources->arrays<double>("REST_FREQUENCY", {row})[0];
            if (line > 0) {
                lines.insert(line * unit_of(*sources, "REST_FREQUENCY", Dimension::frequency));
            }
        }
    }
    return lines.size() == 1 ? std::optional(*lines.begin()) : std::nullopt;
}

std::optional<std::array<double, 3>> observatory(const CasaTable& set) {
    const auto antennas = table_with(set, "ANTENNA", "POSITION");
    std::vector<std::array<double, 3>> positions;
    for (std::size_t row = 0; antennas && row < antennas->rows(); ++row) {
        if (antennas->filled("POSITION", {row}).front()) {
            if (const auto position = antennas->arrays<double>("POSITION", {row}); position.size == 3) {
                positions.push_back({position[0], position[1], position[2]});
            }
        }
    }
    return site_of(positions);
}

bool has_beam_offsets(const CasaTable& set) {
    const auto feeds = table_with(set, "FEED", "BEAM_OFFSET");
    for (std::size_t row = 0; feeds && row < feeds->rows(); ++row) {
        if (feeds->filled("BEAM_OFFSET", {row}).front() &&
            std::ranges::any_of(feeds->arrays<double>("BEAM_OFFSET", {row}), [](double part) { return part != 0; })) {
            return true;
        }
    }
    return false;
}

void name_what_is_not_applied(const CasaTable& set, std::vector<std::string>& notes) {
    if (const auto commands = table_with(set, "FLAG_CMD", "APPLIED")) {
        if (const auto waiting = std::ranges::count(commands->scalars<bool>("APPLIED"), false); waiting > 0) {
            notes.push_back(fmt::format("FLAG_CMD lists {} flag commands as not yet applied, and Phasor does not "
                                        "apply them; CASA's flagcmd does",
                                        waiting));
        }
    }
    if (table_with(set, "FREQ_OFFSET", "OFFSET")) {
        notes.emplace_back("the offsets in its FREQ_OFFSET table are not applied to the frequencies");
    }
    if (has_beam_offsets(set)) {
        notes.emplace_back("its feeds have a BEAM_OFFSET, which is not added to the phase centre; if the samples are "
                           "phased to the beam, as ASKAP's are, correct the FIELD table first");
    }
    if (const std::string clock = set.frame("TIME", 0); !clock.empty() && clock != "UTC") {
        notes.push_back(fmt::format("its times are in {}, and the start is not converted to UTC", clock));
    }
}

} // namespace

DataDescription data_description(const CasaTable& set, int id) {
    constexpr std::array by_code{"unknown", "I", "Q", "U", "V", "RR", "RL", "LR", "LL", "XX", "XY", "YX", "YY"};
    const CasaTable descriptions = set.subtable("DATA_DESCRIPTION");
    if (id < 0 || std::cmp_greater_equal(id, descriptions.rows())) {
        throw Error(fmt::format("it refers to data description {}, which does not exist", id));
    }
    DataDescription description{static_cast<unsigned>(descriptions.scalars<int>("SPECTRAL_WINDOW_ID")[id])};
    const auto polarisation = static_cast<unsigned>(descriptions.scalars<int>("POLARIZATION_ID")[id]);
    for (const int code : set.subtable("POLARIZATION").arrays<int>("CORR_TYPE", {polarisation})) {
        description.correlations.emplace_back(by_code[code > 0 && code < std::ssize(by_code) ? code : 0]);
    }
    return description;
}

SpectralWindow spectral_window(const CasaTable& set, unsigned window) {
    const CasaTable table = set.subtable("SPECTRAL_WINDOW");
    const auto hertz = [&](const std::string& column) {
        const double unit = unit_of(table, column, Dimension::frequency);
        std::vector<double> values;
        for (const double value : table.arrays<double>(column, {window})) {
            values.push_back(value * unit);
        }
        return values;
    };
    SpectralWindow channels{hertz("CHAN_FREQ")};
    if (table.filled("CHAN_WIDTH", {window}).front()) {
        channels.widths = hertz("CHAN_WIDTH");
    }
    return channels;
}

ObservationInfo observation_info(const CasaTable& set, std::size_t field, const std::vector<unsigned>& windows) {
    ObservationInfo info{.rest_frequency = rest_frequency(set, field, windows), .observatory = observatory(set)};
    if (const auto observations = table_with(set, "OBSERVATION", "TELESCOPE_NAME")) {
        info.telescope = observations->texts("TELESCOPE_NAME").front();
    }
    set_spectral_frame(set, windows, info);
    name_what_is_not_applied(set, info.notes);
    return info;
}

double unit_of(const CasaTable& table, const std::string& column, Dimension dimension) {
    const std::string unit = table.unit(column);
    try {
        return parse_quantity("1" + unit, dimension);
    } catch (const UsageError&) {
        throw Error(fmt::format("its column {} is in {}, a unit that Phasor does not know", column, unit));
    }
}

} // namespace phasor::radio
