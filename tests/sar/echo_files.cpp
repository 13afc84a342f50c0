#include "tests/sar/echo_files.hpp"

#include "core/formats/layers/layer_file.hpp"
#include "core/image/host_arrays.hpp"

#include <fmt/format.h>

namespace phasor::test {

Parameters parameters_of(const sar::Radar& radar) {
    Parameters parameters{{"mode", std::array{"stripmap", "sliding", "scansar", "tops"}[static_cast<int>(radar.mode)]}};
    for (const auto& [name, value] : {std::pair{"carrier", radar.carrier},
                                      {"sample-rate", radar.sample_rate},
                                      {"prf", radar.prf},
                                      {"pulse-length", radar.pulse_length},
                                      {"chirp-rate", radar.chirp_rate},
                                      {"near-range", radar.near_range},
                                      {"speed", radar.speed},
                                      {"beam-bandwidth", radar.beam_bandwidth},
                                      {"doppler-centroid", radar.centroid}}) {
        parameters[name] = fmt::format("{}", value);
    }
    if (radar.is_steered()) {
        parameters["steering-factor"] = fmt::format("{}", radar.steering_factor);
    }
    if (radar.bursts > 1) {
        parameters["bursts"] = fmt::format("{}", radar.bursts);
        parameters["burst-period"] = fmt::format("{}", radar.burst_period);
    }
    return parameters;
}

std::string write_samples(const ScratchFolder& folder, const std::vector<Complex<float>>& samples, Shape shape) {
    write_npy(folder / "samples.npy", {.raster = raster_of_block(samples.data(), shape.columns, shape)});
    return folder / "samples.npy";
}

std::string write_echoes(const ScratchFolder& folder, const sar::Radar& radar,
                         const std::vector<sar::PointTarget>& targets) {
    Progress progress;
    const HostArray echoes = simulate_echoes(radar, targets, progress);
    return write_samples(folder, {echoes.pairs(), echoes.pairs() + echoes.shape.size()}, echoes.shape);
}

} // namespace phasor::test
