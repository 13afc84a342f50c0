#pragma once

#include "core/base/progress.hpp"
#include "core/radio/data/visibilities.hpp"
#include "core/radio/gridding/imager.hpp"
#include "core/radio/simulator/simulator.hpp"
#include "core/workbench/engine.hpp"
#include "core/workbench/settings.hpp"

namespace phasor::radio {

/// The samples that some settings ask for, read or simulated.
struct Input {
    Visibilities visibilities;
    Values resolved;                        ///< what `automatic` came to
    std::optional<Observation> observation; ///< of a simulation
    std::optional<SkyModel> truth;
    bool has_listed_sky = false; ///< whose sources have places of their own
};

Input load_input(const Settings& settings, const Factory<Imager>& make_imager, Progress& progress);

/// For a simulation whose sources all lie outside the image.
std::optional<Note> empty_image_note(const Input& input, const Lattice& image);

} // namespace phasor::radio
