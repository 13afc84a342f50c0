#pragma once

// Observes a made-up sky with a made-up array, and reads and writes the files for that.

#include "core/base/progress.hpp"
#include "core/radio/data/visibilities.hpp"
#include "core/radio/simulator/array_layout.hpp"
#include "core/radio/simulator/sky_model.hpp"

namespace phasor::radio {

/// Angles in radians, the rest in SI.
struct Observation {
    ArrayLayout layout;
    double latitude = 0;
    SkyPosition phase_centre;
    double hour_angle = 0; ///< at the middle of the track
    double duration = 0;
    int times = 1;
    double frequency = 0; ///< at the middle of the band
    double bandwidth = 0; ///< from the first channel to the last
    int channels = 1;
    double uv_limit = HUGE_VAL; ///< rows whose u or v reaches so many wavelengths are dropped
    double noise = 0;           ///< Jy, in each part of each sample
    std::uint64_t seed = 1;
};

/// What a row of a track was observed with. Its uvw run from the first station to the second.
struct Baseline {
    int first;
    int second;
    double hour_angle;
};

/// Hz. A single channel has the whole bandwidth.
double channel_width(const Observation& observation);

/// When the sky stands at this hour angle. The array is at longitude 0, and its track is in January 2000.
double mjd_at(const Observation& observation, double hour_angle);

/// One for each row of `track`.
std::vector<Baseline> baselines_of(const Observation& observation);

/// Every baseline at every time when the phase centre is above the horizon, with values yet to be observed.
Visibilities track(const Observation& observation);

/// Gives a track its values: the sky, with no primary beam, and noise.
void observe(const Observation& observation, const SkyModel& sky, Visibilities& visibilities, Progress& progress);

} // namespace phasor::radio
