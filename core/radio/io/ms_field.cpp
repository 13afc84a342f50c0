#include "core/radio/io/ms_field.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/radio/data/earth.hpp"
#include "core/radio/io/ms_description.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>

namespace phasor::radio {
namespace {

/// By casacore's name. Empty for those that turn with the Earth or follow a planet, and a few rare ones.
std::optional<CelestialFrame> frame_named(const std::string& name, double mjd) {
    using enum CelestialFrame::Kind;
    const double now = julian_year(mjd);
    const std::map<std::string, CelestialFrame> frames{{"J2000", {fk5}},
                                                       {"ICRS", {icrs}},
                                                       {"B1950", {fk4, 1950}},
                                                       {"B1950_VLA", {fk4, 1950}},
                                                       {"JMEAN", {fk5, now}},
                                                       {"BMEAN", {fk4, now}},
                                                       {"GALACTIC", {galactic}},
                                                       {"ECLIPTIC", {ecliptic}},
                                                       {"MECLIPTIC", {ecliptic, now}},
                                                       {"JTRUE", {true_of_date, now}},
                                                       {"APP", {apparent, now}},
                                                       {"TOPO", {apparent, now}}};
    const auto frame = frames.find(upper_case(name));
    return frame == frames.end() ? std::nullopt : std::optional(frame->second);
}

std::string moving_note(std::string_view cause) {
    return fmt::format("the phase centre follows {}, and the image moves with it; the coordinates are those at the "
                       "first sample",
                       cause);
}

CasaTable open_ephemeris(const CasaTable& fields, int id) {
    for (const auto& entry : std::filesystem::directory_iterator(fields.path())) {
        if (entry.path().filename().string().starts_with(fmt::format("EPHEM{}_", id))) {
            return CasaTable(entry.path().string());
        }
    }
    throw Error(fmt::format("the field follows ephemeris {0}, but FIELD has no table EPHEM{0}_*.tab", id));
}

/// casacore finds the frame among words such as "ICRF/J2000.0", and takes a table without them as apparent.
std::string ephemeris_frame(const CasaTable& ephemeris) {
    const std::string words = upper_case(ephemeris.keyword("posrefsys"));
    for (const char* name : {"J2000", "B1950", "APP", "ICRS", "TOPO"}) {
        if (words.find(name) != std::string::npos) {
            return name;
        }
    }
    return words.empty() ? "APP" : words;
}

/// On the straight line between two entries.
SkyPosition ephemeris_position(const CasaTable& ephemeris, double mjd) {
    const auto days = ephemeris.scalars<double>("MJD");
    if (days.size < 2 || !(mjd >= days[0]) || !(mjd <= days[days.size - 1])) {
        throw Error(fmt::format("the field's ephemeris does not cover its first sample, at MJD {:.4f}", mjd));
    }
    const auto longitudes = ephemeris.scalars<double>("RA");
    const auto latitudes = ephemeris.scalars<double>("DEC");
    const auto distances = ephemeris.scalars<double>("Rho");
    const auto later = static_cast<std::size_t>(std::lower_bound(days.begin() + 1, days.end() - 1, mjd) - days.begin());
    const double share = (mjd - days[later - 1]) / (days[later] - days[later - 1]);
    std::array<double, 3> place{};
    for (const auto& [entry, weight] : {std::pair{later - 1, 1 - share}, {later, share}}) {
        const auto toward = unit_vector({longitudes[entry] * degree, latitudes[entry] * degree});
        for (std::size_t axis = 0; axis < place.size(); ++axis) {
            place[axis] += weight * toward[axis] * (distances[entry] > 0 ? distances[entry] : 1);
        }
    }
    return position_of(place);
}

/// PHASE_DIR, whose pairs of angles are the terms of a polynomial in time.
StoredCentre listed_centre(const CasaTable& fields, std::size_t field, double mjd) {
    const auto terms = fields.arrays<double>("PHASE_DIR", {field});
    if (terms.size < 2) {
        throw Error(fmt::format("field {} has no phase centre", field));
    }
    const int order = fields.has("NUM_POLY") ? fields.scalars<int>("NUM_POLY")[field] : 0;
    const auto count = lesser<std::size_t>(greater(order, 0) + std::size_t{1}, terms.size / 2);
    const double seconds = count > 1 ? mjd * seconds_per_day - fields.scalars<double>("TIME")[field] : 0;
    StoredCentre centre;
    double factor = unit_of(fields, "PHASE_DIR", Dimension::angle);
    for (std::size_t term = 0; term < count; ++term, factor *= seconds) {
        centre.position.right_ascension += terms[2 * term] * factor;
        centre.position.declination += terms[2 * term + 1] * factor;
    }
    if (std::any_of(terms.begin() + 2, terms.begin() + 2 * count, [](double term) { return term != 0; })) {
        centre.notes.push_back(moving_note("a polynomial in time"));
    }
    return centre;
}

} // namespace

StoredCentre field_centre(const CasaTable& set, std::size_t field, double mjd) {
    const CasaTable fields = set.subtable("FIELD");
    StoredCentre centre = listed_centre(fields, field, mjd);
    std::string frame = fields.frame("PHASE_DIR", field);
    if (const int id = fields.has("EPHEMERIS_ID") ? fields.scalars<int>("EPHEMERIS_ID")[field] : -1; id >= 0) {
        const CasaTable ephemeris = open_ephemeris(fields, id);
        const SkyPosition body = ephemeris_position(ephemeris, mjd);
        const auto [east, north] = centre.position; // now an offset, in true angles
        centre.position = {body.right_ascension + east / std::cos(body.declination), body.declination + north};
        centre.notes.push_back(moving_note("an ephemeris"));
        frame = ephemeris_frame(ephemeris);
    }
    centre.frame = frame_named(frame, mjd);
    if (frame.empty()) {
        centre.notes.emplace_back("the file does not name its phase centre's frame, so RA and Dec are only as stored");
    } else if (!centre.frame) {
        throw Error(
            fmt::format("its phase centre is in the frame {}, which Phasor cannot place on the sky; shift it to "
                        "J2000 first, as CASA's phaseshift and fixplanets do",
                        frame));
    }
    // Most sets label their uvw ITRF, which CASA takes to mean the phase centre's frame.
    centre.uvw_frame = frame_named(set.frame("UVW", 0), mjd);
    return centre;
}

} // namespace phasor::radio
