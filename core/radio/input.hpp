#pragma once

#include "core/base/engine.hpp"
#include "core/base/progress.hpp"
#include "core/base/settings.hpp"
#include "core/radio/imager.hpp"
#include "core/radio/simulator.hpp"
#include "core/radio/visibilities.hpp"

namespace phasor::radio {

/// The samples that some settings ask for, read or simulated.
struct Input {
    Visibilities visibilities;
    Values resolved;                        ///< what `automatic` came to
    std::optional<Observation> observation; ///< of a simulation
    std::optional<SkyModel> truth;
};

Input load_input(const Settings& settings, const Factory<Imager>& make_imager, Progress& progress);

} // namespace phasor::radio
