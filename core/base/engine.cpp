#include "core/base/engine.hpp"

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

} // namespace phasor
