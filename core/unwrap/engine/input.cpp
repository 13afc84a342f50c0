#include "core/unwrap/engine/input.hpp"

#include "core/unwrap/engine/companion_files.hpp"
#include "core/unwrap/engine/phase_file.hpp"
#include "core/unwrap/engine/simulator.hpp"
#include "core/workbench/result.hpp"

#include <fmt/format.h>

namespace phasor::unwrap {
namespace {

/// With the coherence that its source has, if any.
Interferogram linked_phase(const Feed& feed) {
    const Layer& phase = feed.result->layer(feed.layer);
    if (phase.look != Look::angles) {
        throw UsageError(fmt::format("a link must bring a wrapped phase, and the layer {} is none", feed.layer));
    }
    Interferogram input{.phase = HostArray(phase), .looks = feed.result->metric("looks").value_or(usual_looks)};
    if (feed.result->has_layer("coherence") && feed.result->layer("coherence").raster) {
        input.coherence.emplace(feed.result->layer("coherence"));
    }
    return input;
}

} // namespace

Interferogram load_interferogram(const Settings& settings, Progress& progress) {
    Interferogram input = settings.is_simulated() ? simulate(settings, progress)
                          : settings.is_linked()  ? linked_phase(settings.feeds().front())
                                                  : read_phase(settings, progress);
    const Shape shape = input.phase.shape;
    if ((shape.rows + 3.0) * (shape.columns + 1.0) > 0x1p31 - 1) {
        throw Error(fmt::format("the phase is {} x {}; the limit is two billion pixels", shape.rows, shape.columns));
    }
    if (settings.names_file("coherence")) {
        read_coherence(settings, input, progress);
    } else if (settings.text("coherence") == "none") {
        input.coherence.reset();
    }
    if (settings.names_file("truth")) {
        read_truth(settings, input, progress);
    }
    if (settings.names_file("mask")) {
        apply_mask(settings, input, progress);
    }
    return input;
}

} // namespace phasor::unwrap
