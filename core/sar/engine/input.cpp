#include "core/sar/engine/input.hpp"

#include "core/formats/arrays/array_repairs.hpp"
#include "core/sar/simulator/scene_simulator.hpp"
#include "core/sar/simulator/simulator.hpp"
#include "core/workbench/array_parameters.hpp"

namespace phasor::sar {
namespace {

HostArray simulate(const Settings& settings, const Factory<Focuser>& make_focuser, Progress& progress) {
    Radar radar = radar_from(settings);
    radar.echoes = {settings.integer("pulses"), settings.integer("samples")};
    radar.centroid = settings.number("squint");
    radar.speed *= 1 + settings.number("speed-error") / 100;
    require_focusable(radar);
    if (settings.text("scene") == "points") {
        const auto per_side = static_cast<int>(std::lround(std::sqrt(settings.number("grid"))));
        return simulate_echoes(radar, target_grid(radar, per_side), progress);
    }
    const Reflectivity scene =
        settings.names_file("scene") ? picture_scene(read_picture(settings.text("scene"), progress)) : landscape;
    return simulate_scene(
        radar, scene, {settings.number("hill-cycles"), 1 - settings.number("decorrelation")},
        *make_focuser(settings.text("backend") == automatic ? Backend::nearest : settings.choice<Backend>("backend")),
        progress);
}

} // namespace

Radar radar_from(const Settings& settings) {
    settings.require_set(
        {"carrier", "chirp-rate", "near-range", "prf", "pulse-length", "sample-rate", "speed", "steering-factor"},
        "the radar's parameters are not in the echoes");
    Radar radar{.mode = settings.choice<Mode>("mode"),
                .carrier = settings.number("carrier"),
                .sample_rate = settings.number("sample-rate"),
                .prf = settings.number("prf"),
                .pulse_length = settings.number("pulse-length"),
                .chirp_rate = settings.number("chirp-rate"),
                .near_range = settings.number("near-range"),
                .speed = settings.number("speed")};
    radar.steering_factor = radar.is_steered() ? settings.number("steering-factor") : 1;
    radar.beam_bandwidth = settings.optional_number("beam-bandwidth").value_or(0.8 * radar.prf);
    if (radar.mode == Mode::scansar || radar.mode == Mode::tops) {
        radar.bursts = settings.integer("bursts");
        radar.antenna_length = settings.optional_number("antenna-length").value_or(0);
    }
    if (radar.bursts > 1) {
        settings.require_set({"burst-period"}, "several bursts need their timing");
        radar.burst_period = settings.number("burst-period");
    }
    return radar;
}

std::vector<std::string_view> input_groups(const Settings& settings) {
    if (settings.is_simulated()) {
        return {"Radar", "Bursts", "Simulation"};
    }
    return {array_group};
}

Samples normalised(HostArray array) {
    const InputScale scale = normalise(array);
    return {std::move(array), scale};
}

HostArray read_complex(const std::string& path, const Settings& settings, Progress& progress) {
    HostArray array = read_array(path, array_selection(settings), {.complex = true}, progress);
    blank_non_finite(array);
    return array;
}

HostArray read_image(const Settings& settings, Progress& progress) {
    HostArray array = read_complex(settings.input(), settings, progress);
    if (lesser(array.shape.rows, array.shape.columns) < 2) {
        throw Error(settings.input() + ": the array is a single line; this needs two axes");
    }
    return array;
}

Samples load_echoes(const Settings& settings, const Factory<Focuser>& make_focuser, Progress& progress) {
    if (settings.is_simulated()) {
        HostArray echoes = simulate(settings, make_focuser, progress);
        add_noise(echoes, settings.number("noise"));
        return {std::move(echoes), {}};
    }
    HostArray stored = read_image(settings, progress);
    remove_offset(stored);
    swap_iq_if_asked(stored, settings);
    if (settings.text("axes") == "pulse,sample") {
        return normalised(std::move(stored));
    }
    HostArray echoes(Shape{stored.shape.columns, stored.shape.rows}, true);
    echoes.notes = stored.notes;
    Cpu::for_each(echoes.shape, [&](int pulse, int sample) {
        echoes.pairs()[echoes.shape.index(pulse, sample)] = stored.pairs()[stored.shape.index(sample, pulse)];
    });
    return normalised(std::move(echoes));
}

} // namespace phasor::sar
