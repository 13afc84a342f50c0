#pragma once
// From raw samples to a range-Doppler map. The plan holds every number; a device only multiplies and transforms.

#include "core/cfar/cube.hpp"
#include "core/cfar/design.hpp"
#include "core/workbench/settings.hpp"

namespace phasor::cfar {

struct ChainPlan {
    int channels = 1;
    Shape map;       ///< pulses x range cells
    int line_length; ///< of the transforms in range
    /// Of the first of them. A falling chirp beats at negative frequencies.
    FftDirection range_direction = FftDirection::forward;
    bool range_wraps = false; ///< the last cell is the first one's neighbour, as in any whole spectrum

    std::vector<float> range_window;          ///< FMCW: on the samples, before one transform
    std::vector<Complex<float>> range_filter; ///< pulses: on the bins, between two. With neither, there is none
    std::array<float, 3> canceller{1, 0, 0};  ///< on a pulse and the two after it
    std::vector<float> doppler_window;        ///< for each pulse that the canceller leaves
    std::vector<float> row_scales;            ///< bring the noise in each Doppler row to the same power

    Pixel spacing; ///< of independent cells
    PlainFrame raw_frame;
    PlainFrame frame; ///< of the map, whose row `rows / 2` has no Doppler
};

ChainPlan plan_chain(const Settings& settings, const Cube& cube);

enum class Stage : std::uint8_t { raw, range, cancelled };

} // namespace phasor::cfar
