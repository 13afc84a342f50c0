#include "tests/benchmarks/workloads.hpp"

#include "app/files/recipes.hpp"
#include "tests/support/files.hpp"

namespace phasor::test {

std::vector<Workload> workloads() {
    return {
        {"mwa", "mwa", "mwa_phase1", {{"sources", "8"}}},
        {"ska", "ska", "ska_low_aa4", {{"sky", "field"}, {"sources", "8"}}},
        {"mwa-w-facets",
         "mwa",
         "mwa_phase1",
         {{"sources", "8"}, {"method", "w-facets"}, {"facets", "16"}, {"w-planes", "62"}, {"accuracy", "1e-3"}}},
        {"mwa-clean", "mwa", "mwa_phase1", {{"weighting", "briggs"}, {"deconvolve", "clean"}, {"major-cycles", "5"}}},
        {"mwa-briggs", "mwa", "mwa_phase1", {{"sources", "8"}, {"weighting", "briggs"}}},
        {"mwa-double", "mwa", "mwa_phase1", {{"sources", "8"}, {"accuracy", "1e-8"}}},
        {"mwa-4-hours", "mwa", "mwa_phase1", {{"sources", "8"}, {"duration", "4h"}}},
        {"vla-track", "vla", "", {{"sky", "field"}, {"times", "1000"}, {"channels", "32"}, {"size", "4099"}}},
        {"demo", "demo", "", {}},
        {"all-sky", "all-sky", "", {}},
        {"stripmap-unpadded", "stripmap-large", "", {{"doppler-centroid", "0"}, {"padding", "none"}}},
        {"stripmap", "stripmap-large", "", {{"doppler-centroid", "0"}}},
        {"sliding", "sliding-large", "", {{"doppler-centroid", "0"}}},
        {"scansar", "scansar-large", "", {{"doppler-centroid", "0"}}},
        {"tops", "tops-large", "", {{"doppler-centroid", "0"}}},
        {"map-large", "map-large", "", {}},
        {"map-large-thresholds", "map-large", "", {{"threshold-map", "always"}}},
        {"map-large-box", "map-large", "", {{"guard", "2,2"}, {"reference", "4,8"}}},
        {"map-large-box-ca", "map-large", "", {{"guard", "2,2"}, {"reference", "4,8"}, {"detector", "ca"}}},
        {"map-large-wide", "map-large", "", {{"guard", "12,12"}, {"reference", "8,8"}}},
        {"map-small", "map-large", "", {{"pulses", "16"}, {"samples", "8192"}, {"movers", "13"}}},
        {"pulses", "pulses", "", {}},
        {"terrain-quality", "terrain", "", {{"method", "quality"}}},
        {"terrain-flow", "terrain", "", {}},
        {"rough-flow", "rough", "", {}},
        {"sonar-quality", "sonar", "", {{"method", "quality"}}},
        {"sonar-flood", "sonar", "", {{"method", "flood"}}},
        {"sonar-flow", "sonar", "", {}},
        {"noise-flow", "terrain", "", {{"best-coherence", "0"}}},
        // Nothing was tuned to these.
        {"radio-tiny", "facets", "", {{"size", "17"}, {"method", "auto"}}},
        {"mwa-prime", "mwa", "mwa_phase1", {{"sources", "8"}, {"size", "4001"}}},
        {"mwa-one-channel", "mwa", "mwa_phase1", {{"sources", "8"}, {"channels", "1"}, {"times", "1344"}}},
        {"mwa-an-eighth", "mwa", "mwa_phase1", {{"sources", "8"}, {"first-channel", "42"}}},
        {"mwa-x10", "mwa", "mwa_phase1", {{"sources", "8"}, {"times", "280"}}},
        {"stripmap-small", "stripmap", "", {{"doppler-centroid", "0"}}},
        {"stripmap-prime", "stripmap-large", "", {{"doppler-centroid", "0"}, {"pulses", "8191"}, {"samples", "16381"}}},
        {"stripmap-prime-unpadded",
         "stripmap-large",
         "",
         {{"doppler-centroid", "0"}, {"pulses", "8191"}, {"samples", "16381"}, {"padding", "none"}}},
        {"stripmap-squint", "stripmap-large", "", {{"squint", "7000"}}},
        {"stripmap-x10", "stripmap-large", "", {{"doppler-centroid", "0"}, {"pulses", "81920"}}},
        {"map-prime", "map-large", "", {{"pulses", "2039"}, {"samples", "16381"}}},
        {"map-x10", "map-large", "", {{"pulses", "20480"}}},
        {"pulses-large", "pulses", "", {{"pulses", "1024"}}},
        {"pulses-prime", "pulses", "", {{"pulses", "1021"}, {"samples", "8191"}}},
        {"sonar-prime", "sonar", "", {{"method", "quality"}, {"rows", "1511"}, {"columns", "8803"}}},
        {"sonar-masked", "sonar", "", {{"least-coherence", "0.85"}}},
        {"sonar-x10", "sonar", "", {{"method", "quality"}, {"rows", "15120"}}}};
}

std::filesystem::path real_layout(const Workload& workload) {
    return real_data("radio/layouts/" + workload.real_layout + ".enu.txt");
}

Recipe recipe_of(const Workload& workload, const std::string& backend) {
    Recipe recipe = open_recipe("preset:" + workload.preset, "radio");
    for (const auto& [name, value] : workload.changes) {
        recipe.parameters[name] = value;
    }
    recipe.parameters["backend"] = backend;
    if (recipe.engine == "radio") {
        recipe.parameters["check-pixels"] = backend == "cuda" ? "1024" : "128";
    }
    if (std::filesystem::exists(real_layout(workload))) {
        recipe.parameters["layout"] = real_layout(workload).string();
    }
    return recipe;
}

} // namespace phasor::test
