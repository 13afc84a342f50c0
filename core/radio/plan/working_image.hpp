#pragma once

#include "core/radio/data/samples.hpp"
#include "core/radio/plan/coverage.hpp"

#include <optional>

namespace phasor::radio {

class Visibilities;

/// The plane w = a u + b v through an even selection of rows. Any plane gives a right image; a good one, a quick one.
SkySurface fit_baseline_plane(const Visibilities& visibilities);

/// The coarsest lattice in (l', m') from which `image` can be interpolated by a kernel that passes `band`.
/// Empty if the image comes too near the plane's horizon. `w_max` is measured from that plane.
std::optional<Lattice> working_lattice(const Lattice& image, const SkySurface& surface, const Coverage& coverage,
                                       double w_max, double band);

} // namespace phasor::radio
