#pragma once
// Echoes of a whole scene, made by running the focuser backwards. That is fast, but it is no test of the focuser.

#include "core/formats/arrays/array_file.hpp"
#include "core/sar/focusing/focuser.hpp"

#include <functional>

namespace phasor::sar {

/// Metres from the middle of the fully focused part, whose size is `width` by `length`.
struct GroundPoint {
    double across;
    double along;
    double width;
    double length;
};

/// The root of the mean power that the ground reflects; about 1 where it is bright.
using Reflectivity = std::function<double(const GroundPoint&)>;

/// Fields, a river and a town.
double landscape(const GroundPoint& point);

/// The picture at its own proportions, as large as fits.
Reflectivity picture_scene(HostArray picture);

/// How a later pass differs from the first.
struct Revisit {
    double hill_cycles = 0; ///< at the top of a Gaussian hill in the middle, whose deviation is a fifth of the width
    double coherence = 1;
};

/// With speckle.
HostArray simulate_scene(const Radar& radar, const Reflectivity& scene, Revisit revisit, Focuser& focuser,
                         Progress& progress);

} // namespace phasor::sar
