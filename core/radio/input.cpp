#include "core/radio/input.hpp"

#include "core/formats/simulation_files.hpp"
#include "core/formats/visibility_file.hpp"
#include "core/radio/image_defaults.hpp"
#include "core/radio/simulator.hpp"

#include <algorithm>

namespace phasor::radio {
namespace {

bool is_one_of(const std::string& name, const std::vector<std::string>& names) {
    return std::ranges::count(names, name) > 0;
}

Observation observation_from(const Settings& settings) {
    const std::string& name = settings.text("layout");
    ArrayLayout layout = is_one_of(name, generated_layout_names()) ? generate_layout(name) : read_layout(name);
    const auto latitude = settings.optional_number("latitude") ? settings.optional_number("latitude") : layout.latitude;
    if (!latitude) {
        throw UsageError(name + " gives east, north and up, so the latitude must be set too");
    }
    return {.layout = std::move(layout),
            .latitude = *latitude,
            .phase_centre = {settings.number("right-ascension"),
                             settings.optional_number("declination").value_or(*latitude)},
            .hour_angle = settings.number("hour-angle"),
            .duration = settings.number("duration"),
            .times = settings.integer("times"),
            .frequency = settings.number("frequency"),
            .bandwidth = settings.number("bandwidth"),
            .channels = settings.integer("channels"),
            .uv_limit = settings.optional_number("uv-limit").value_or(HUGE_VAL),
            .noise = settings.number("noise"),
            .seed = static_cast<std::uint64_t>(settings.integer("seed"))};
}

Input simulate(const Settings& settings, Progress& progress) {
    const Observation observation = observation_from(settings);
    Values resolved{{"latitude", observation.latitude}, {"declination", observation.phase_centre.declination}};
    Visibilities visibilities = track(observation);
    SkyModel sky;
    if (const std::string& name = settings.text("sky"); is_one_of(name, generated_sky_names())) {
        const Lattice image = choose_image({visibilities.shortest_baseline(), visibilities.longest_baseline()}, {}, {});
        const double width = settings.optional_number("sky-width").value_or(image.shape.rows * image.step_m);
        resolved["sky-width"] = width;
        sky = generate_sky(name, {width, settings.integer("sources"), observation.seed});
    } else {
        sky = read_sky_model(name, observation.phase_centre);
    }
    observe(observation, sky, visibilities, progress);
    return {std::move(visibilities), std::move(resolved)};
}

} // namespace

Input load_input(const Settings& settings, Progress& progress) {
    progress.begin(settings.is_simulated() ? "Simulating" : "Reading");
    if (settings.is_simulated()) {
        return simulate(settings, progress);
    }
    Visibilities visibilities = read_visibilities(
        settings.input(), {settings.optional_text("field"), settings.optional_text("column")}, progress);
    Values resolved{{"field", visibilities.info.field}, {"column", visibilities.info.column}};
    return {std::move(visibilities), std::move(resolved)};
}

} // namespace phasor::radio
