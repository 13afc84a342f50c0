#include "core/radio/io/uvfits_description.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/radio/data/earth.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <map>
#include <set>

namespace phasor::radio {
namespace {

constexpr double apparent_equinox = -1; // as AIPS marks apparent places

/// Writers give 2000.0, '2000' or 'J2000', under either name.
std::optional<double> equinox_in(const FitsFile& file) {
    for (const char* keyword : {"EQUINOX", "EPOCH"}) {
        const std::string text = upper_case(file.text(keyword).value_or(""));
        const bool has_letter = text.starts_with('J') || text.starts_with('B');
        if (const auto year = has_letter ? parse_number(text.substr(1)) : std::nullopt) {
            return year;
        }
        if (const auto year = text.empty() ? std::nullopt : file.number(keyword); year && *year != 0) {
            return year;
        }
    }
    return std::nullopt;
}

/// Of the midnight that starts a date.
std::optional<double> mjd_of(std::optional<std::string> date) {
    using namespace std::chrono;
    int years = 0;
    int months = 0;
    int days = 0;
    int status = 0;
    if (!date || fits_str2date(date->data(), &years, &months, &days, &status) != 0) {
        return std::nullopt;
    }
    return static_cast<double>((sys_days(year(years) / months / days) - sys_days(1858y / November / 17)).count());
}

/// AIPS keeps the frequencies that the telescope saw. Its VELREF is the frame of the velocities beside them.
std::string spectral_frame_in(const FitsFile& file, const std::string& axis_type) {
    const std::map<std::string, std::string> spellings{
        {"FREQ", "TOPOCENT"},     {"FREQ-OBS", "TOPOCENT"}, {"TOPO", "TOPOCENT"},
        {"FREQ-LSR", "LSRK"},     {"FREQ-HEL", "BARYCENT"}, {"BARY", "BARYCENT"},
        {"HELIOCEN", "BARYCENT"}, {"GEO", "GEOCENTR"},      {"REST", "SOURCE"}};
    const std::set<std::string> words{"TOPOCENT", "GEOCENTR", "BARYCENT", "LSRK",  "LSRD",
                                      "GALACTOC", "LOCALGRP", "CMBDIPOL", "SOURCE"};
    const std::string stated = upper_case(file.text("SPECSYS").value_or(axis_type));
    if (const auto spelling = spellings.find(stated); spelling != spellings.end()) {
        return spelling->second;
    }
    return words.contains(stated) ? stated : "";
}

/// As the FITS standard has it: with no system named, equinoxes before 1984 are FK4's.
CelestialFrame frame_of(const std::string& system, std::optional<double> equinox, std::optional<double> mjd) {
    using enum CelestialFrame::Kind;
    if (system == "GAPPT" || equinox == apparent_equinox) {
        if (!mjd) {
            throw Error("its phase centre is an apparent place, but it gives no date");
        }
        return {apparent, julian_year(*mjd)};
    }
    if (system == "ICRS" || system == "GALACTIC") {
        return {system == "ICRS" ? icrs : galactic};
    }
    if (system.starts_with("FK4") || (system.empty() && equinox.value_or(2000) < 1984)) {
        return {fk4, equinox.value_or(1950)};
    }
    if (system != "FK5" && !system.empty()) {
        throw Error(fmt::format("its phase centre is in the frame {}, which Phasor cannot place on the sky", system));
    }
    return {fk5, equinox.value_or(2000)};
}

} // namespace

UvfitsDescription::UvfitsDescription(const FitsFile& file, const UvfitsHeader& header)
    : frequency_(header.frequency), bands_(header.band.length) {
    read_primary_header(file, header);
    if (header.source && file.move_to_table("AIPS SU")) {
        read_sources(file);
    }
    read_setups(file, header);
    if (file.move_to_table("AIPS AN", FitsFile::Version::oldest)) {
        read_array(file);
    }
    name_unapplied_tables(file);
    file.move_to_primary();
}

void UvfitsDescription::read_primary_header(const FitsFile& file, const UvfitsHeader& header) {
    const auto angle = [&](const UvfitsAxis& axis, const char* fallback) {
        return axis.reference_value ? axis.reference_value : file.number(fallback);
    };
    const auto longitude = angle(header.right_ascension, "OBSRA");
    const auto latitude = angle(header.declination, "OBSDEC");
    UvfitsSource only{.name = file.text("OBJECT").value_or(""), .equinox = equinox_in(file)};
    if (longitude && latitude) {
        only.position = {*longitude * degree, *latitude * degree};
    }
    sources = {only};
    system_ = header.right_ascension.type.starts_with("GLON")
                  ? "GALACTIC"
                  : upper_case(file.text("RADESYS").value_or(file.text("RADECSYS").value_or("")));
    reference_mjd = mjd_of(file.text("DATE-OBS"));

    info_.telescope = file.text("TELESCOP").value_or("");
    info_.spectral_frame = spectral_frame_in(file, header.frequency.type);
    if (const auto line = file.number(file.text("RESTFRQ") ? "RESTFRQ" : "RESTFREQ"); line > 0) {
        info_.rest_frequency = line;
    }
    // VELREF is 1 for the LSR and 2 for the Sun, with 256 added for radio velocities.
    const int velocity_frame = whole_number(file.number("VELREF").value_or(0), "VELREF") % 256;
    if (!file.text("SPECSYS") && info_.spectral_frame == "TOPOCENT" && file.text("ALTRVAL") && frequency_.length > 1 &&
        (velocity_frame == 1 || velocity_frame == 2)) {
        info_.notes.emplace_back("its frequencies are taken as topocentric; the velocity in ALTRVAL is not applied");
    }
}

void UvfitsDescription::read_sources(const FitsFile& file) {
    const auto ids = file.numbers("ID. NO.");
    const auto names = file.texts("SOURCE");
    const auto longitudes = file.numbers("RAEPO");
    const auto latitudes = file.numbers("DECEPO");
    const auto equinoxes = file.numbers("EPOCH");
    const auto offsets = file.numbers("FREQOFF");
    const auto lines = file.numbers("RESTFREQ");
    const auto eastward = file.numbers("PMRA");
    const auto northward = file.numbers("PMDEC");
    std::vector<UvfitsSource> listed;
    for (std::size_t row = 0; row < std::min({ids.size(), names.size(), longitudes.size(), latitudes.size()}); ++row) {
        const auto cell = [&](const auto& column) { return column.empty() ? std::vector<double>{0} : column[row]; };
        const double equinox = cell(equinoxes)[0];
        listed.push_back({.id = whole_number(ids[row][0], "the SU table"),
                          .name = names[row],
                          .position = SkyPosition{longitudes[row][0] * degree, latitudes[row][0] * degree},
                          .equinox = equinox != 0 ? equinox : sources.front().equinox,
                          .frequency_offsets = cell(offsets),
                          .rest_frequencies = cell(lines),
                          .moves = cell(eastward)[0] != 0 || cell(northward)[0] != 0});
    }
    has_source_table = !listed.empty();
    if (has_source_table) {
        sources = std::move(listed);
    }
}

void UvfitsDescription::read_setups(const FitsFile& file, const UvfitsHeader& header) {
    if (file.move_to_table("AIPS FQ")) {
        const auto ids = file.numbers("FRQSEL");
        const auto offsets = file.numbers("IF FREQ");
        const auto widths = file.numbers("CH WIDTH");
        for (std::size_t row = 0; row < std::min(ids.size(), offsets.size()) && offsets[row].size() >= bands_; ++row) {
            setups.push_back({whole_number(ids[row][0], "the FQ table"), offsets[row]});
            setups.back().steps = widths.empty() ? std::vector<double>() : widths[row];
        }
    }
    if (setups.empty() && bands_ > 1) {
        throw Error(
            fmt::format("there are {} IFs but no FQ table with their frequencies; the file may be truncated", bands_));
    }
    if (setups.empty()) {
        setups = {{.offsets = {0}}};
    }
    if (!header.frequency_setup) {
        setups.resize(1);
    }
    // The FREQ axis describes one IF too. It has more digits than the table, and a sign that some tables leave out.
    const FrequencySetup& described =
        *std::ranges::min_element(setups, {}, [](const FrequencySetup& setup) { return std::abs(setup.offsets[0]); });
    const double ratio = described.steps.empty() ? 1 : frequency_.step / described.steps[0];
    const bool agrees = std::abs(std::abs(ratio) - 1) < 1e-6;
    if (!agrees && std::isfinite(ratio) && frequency_.length > 1) {
        info_.notes.emplace_back("its FREQ axis and its FQ table differ on the channels' width; the table's is used");
    }
    for (FrequencySetup& setup : setups) {
        setup.steps.resize(bands_);
        for (double& step : setup.steps) {
            step = step == 0 ? frequency_.step : step * (agrees ? ratio : 1);
        }
    }
}

void UvfitsDescription::read_array(const FitsFile& file) {
    const auto number = [&](const char* keyword) { return parse_number(file.text(keyword).value_or("")); };
    const auto coordinate = [&](const char* keyword) { return file.number(keyword).value_or(0); };
    // Stations count from the array's centre, or from the Earth's if that is zero.
    std::vector<std::array<double, 3>> places{{coordinate("ARRAYX"), coordinate("ARRAYY"), coordinate("ARRAYZ")}};
    if (!is_on_earth(places.front())) {
        for (const std::vector<double>& station : file.numbers("STABXYZ")) {
            if (station.size() == 3) {
                places.push_back({station[0], station[1], station[2]});
            }
        }
    }
    info_.observatory = site_of(places);
    if (info_.observatory && file.text("XYZHAND") == "LEFT") {
        (*info_.observatory)[1] *= -1;
    }
    if (const auto mjd = mjd_of(file.text("RDATE"))) {
        reference_mjd = mjd;
    }
    if (const auto clock = file.text("TIMSYS"); clock == "IAT" || clock == "TAI") {
        seconds_ahead_of_utc = greater(number("IATUTC").value_or(0), number("DATUTC").value_or(0));
    }
}

void UvfitsDescription::name_unapplied_tables(const FitsFile& file) {
    std::vector<std::string> unapplied;
    for (const std::string name : {"CL", "SN", "BP", "BL", "PD"}) {
        if (file.move_to_table("AIPS " + name)) {
            unapplied.push_back(name);
        }
    }
    if (!unapplied.empty()) {
        info_.notes.push_back(fmt::format("the calibration in its AIPS tables ({}) is not applied; if the samples are "
                                          "still raw, apply it with AIPS's SPLIT first",
                                          fmt::join(unapplied, ", ")));
    }
    if (file.move_to_table("AIPS PO")) {
        info_.notes.emplace_back("the moving positions in its AIPS PO table are not applied to the coordinates");
    }
}

const UvfitsSource& UvfitsDescription::source(int id) const {
    return *std::ranges::find(sources, id, &UvfitsSource::id);
}

std::vector<SpectralWindow> UvfitsDescription::windows(int source_id) const {
    std::vector<double> shifts = source(source_id).frequency_offsets;
    shifts.resize(bands_);
    std::vector<SpectralWindow> windows;
    for (const FrequencySetup& setup : setups) {
        for (std::size_t band = 0; band < bands_; ++band) {
            UvfitsAxis axis = frequency_;
            axis.step = setup.steps[band];
            SpectralWindow window{.widths = std::vector(axis.length, axis.step)};
            for (std::size_t channel = 0; channel < axis.length; ++channel) {
                window.frequencies.push_back(axis.value(channel) + (setup.offsets[band] + shifts[band]));
            }
            windows.push_back(std::move(window));
        }
    }
    return windows;
}

ObservationInfo UvfitsDescription::info(int source_id) const {
    ObservationInfo info = info_;
    std::set<double> lines;
    std::ranges::copy_if(source(source_id).rest_frequencies, std::inserter(lines, lines.end()),
                         [](double line) { return line > 0; });
    if (!lines.empty()) {
        info.rest_frequency = lines.size() == 1 ? std::optional(*lines.begin()) : std::nullopt;
    }
    return info;
}

StoredCentre UvfitsDescription::centre(int source_id, std::optional<double> mjd) const {
    const UvfitsSource& chosen = source(source_id);
    if (!chosen.position) {
        return {.notes = {"the file gives no phase centre, so RA and Dec are only offsets from it"}};
    }
    StoredCentre centre{*chosen.position, frame_of(system_, chosen.equinox, mjd ? mjd : reference_mjd)};
    if (const double year = centre.frame->year; !(year >= 1850) || year > 2100) {
        centre.frame.reset();
        centre.notes.push_back(fmt::format(
            "the year of its coordinates, {:.6g}, is not credible, so RA and Dec are only as stored", year));
    }
    if (chosen.moves) {
        centre.notes.emplace_back("the proper motion in its SU table is not applied to the coordinates");
    }
    return centre;
}

} // namespace phasor::radio
