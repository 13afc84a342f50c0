#include "core/workbench/engine.hpp"

namespace phasor {

Parameter backend_parameter() {
    return {
        .name = "backend",
        .label = "Back end",
        .group = "Options",
        .kind = Parameter::Kind::choice,
        .initial = "auto",
        .choices = {"auto", "cpu", "cuda"},
        .help =
            "Where to compute. auto takes the GPU if there is one, except for a single small job on the command line."};
}

Parameter memory_limit_parameter() {
    return {.name = "memory-limit",
            .label = "Memory limit",
            .group = "Options",
            .dimension = Dimension::bytes,
            .initial = "auto",
            .allowed = {0x1p20, 0x1p50},
            .slider = {0x1p26, 0x1p36},
            .help = "For arrays on the back end in use: the card, or else the host. Larger data passes through in "
                    "pieces. auto takes what is free."};
}

} // namespace phasor
