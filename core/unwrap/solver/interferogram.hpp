#pragma once

#include "core/base/note.hpp"
#include "core/formats/arrays/array_file.hpp"

namespace phasor::unwrap {

inline constexpr double usual_looks = 4;

/// Real arrays of one shape.
struct Interferogram {
    HostArray phase;                    ///< in radians; NaN where there is no data
    std::optional<HostArray> coherence; ///< from 0 to 1
    std::optional<HostArray> truth;
    double looks = usual_looks; ///< unless the user says
    std::string phase_unit;     ///< that a file's phase was read in
    std::vector<Note> notes;
};

} // namespace phasor::unwrap
