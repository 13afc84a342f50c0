#include "core/radio/io/phase_centre.hpp"

#include "core/base/error.hpp"

#include <fmt/format.h>

namespace phasor::radio {
namespace {

/// ICRS and J2000 differ by 0.03 arcsec, which no baseline's direction shows.
bool has_j2000_axes(CelestialFrame frame) {
    return frame.kind == CelestialFrame::Kind::icrs || frame == CelestialFrame{};
}

} // namespace

void set_phase_centre(const StoredCentre& centre, Visibilities& visibilities) {
    constexpr double rounding = 1e-6;
    if (!std::isfinite(centre.position.right_ascension) ||
        !(std::abs(centre.position.declination) < pi / 2 + rounding)) {
        throw Error("its phase centre is not a place on the sky");
    }
    ObservationInfo& info = visibilities.info;
    info.notes.insert(info.notes.end(), centre.notes.begin(), centre.notes.end());
    info.phase_centre = centre.position;
    if (!centre.frame) {
        return;
    }
    const CelestialFrame frame = *centre.frame;
    const CelestialFrame axes = centre.uvw_frame.value_or(frame);
    const auto system = frame.image_system();
    if (system && (axes == frame || (has_j2000_axes(axes) && has_j2000_axes(frame)))) {
        info.system = *system;
        return;
    }
    info.system = "FK5";
    info.phase_centre = frame.to_j2000(centre.position);
    if (!has_j2000_axes(axes)) {
        visibilities.turn_baselines(axes.north_at(info.phase_centre));
    }
    info.notes.push_back(
        fmt::format("the file's {} coordinates are converted to J2000", (has_j2000_axes(frame) ? axes : frame).name()));
}

} // namespace phasor::radio
