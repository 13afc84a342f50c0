#include "tests/benchmarks/yardsticks.hpp"

#include "gpu/sar/focuser.hpp"

#include <dlfcn.h>

namespace phasor::test {
namespace {

double bytes_per_millisecond(const std::string& backend) {
    constexpr Shape shape{4096, 8192};
    const std::vector<Complex<float>> values(shape.size(), {1, 2});
    const auto device = backend == "cuda" ? gpu::make_focuser() : sar::make_cpu_focuser();
    device->load(values, shape);
    double best = HUGE_VAL;
    for (int run = 0; run < 7; ++run) {
        const Stopwatch watch;
        std::ignore = device->loaded()->values_at(std::array{Pixel{}}); // which waits for the copy
        best = lesser(best, watch.milliseconds());
    }
    return 2.0 * static_cast<double>(shape.size() * sizeof(Complex<float>)) / best;
}

} // namespace

std::optional<Peer> peer_of(const std::string& workload, const std::string& backend) {
    static const std::map<std::string, Peer> recorded{{"cuda/mwa", {"ska-sdp-func on an H100", 380}},
                                                      {"cuda/ska", {"ska-sdp-func on an H100", 714}},
                                                      {"cuda/stripmap-unpadded", {"CuPy on an H100", 14.9}},
                                                      {"cuda/map-large", {"CuPy on an H100", 4.56}},
                                                      {"cuda/map-large-thresholds", {"CuPy on an H100", 4.56}},
                                                      {"cuda/map-large-box", {"CuPy on an H100", 89.3}},
                                                      {"cuda/map-large-box-ca", {"CuPy on an H100", 3.81}},
                                                      {"cuda/map-small", {"CuPy on an H100", 0.24}},
                                                      {"cuda/sonar-quality", {"scikit-image on 2 cores", 8020}},
                                                      {"cuda/sonar-flow", {"SNAPHU on 2 cores", 62900}},
                                                      {"cpu/mwa", {"ducc0 on 2 cores", 6760}},
                                                      {"cpu/ska", {"ducc0 on 2 cores", 6460}},
                                                      {"cpu/stripmap-unpadded", {"SciPy on 2 cores", 1210}},
                                                      {"cpu/map-large", {"SciPy on 2 cores", 15700}},
                                                      {"cpu/map-small", {"SciPy on 2 cores", 55}},
                                                      {"cpu/terrain-quality", {"scikit-image on 2 cores", 440}},
                                                      {"cpu/sonar-quality", {"scikit-image on 2 cores", 8020}},
                                                      {"cpu/terrain-flow", {"SNAPHU on 2 cores", 1220}},
                                                      {"cpu/rough-flow", {"SNAPHU on 2 cores", 2200}},
                                                      {"cpu/sonar-flow", {"SNAPHU on 2 cores", 62900}}};
    const auto found = recorded.find(backend + "/" + workload);
    return found == recorded.end() ? std::nullopt : std::optional(found->second);
}

double floor_milliseconds(const std::string& engine, const Result& result) {
    static std::map<std::string, double> rates;
    double& rate = rates[result.backend];
    rate = rate > 0 ? rate : bytes_per_millisecond(result.backend);
    const std::map<std::string, double> per_pixel{{"radio", 4}, {"sar", 16}, {"cfar", 9}, {"unwrap", 12}};
    return (per_pixel.at(engine) * static_cast<double>(result.layers.front().raster->shape().size()) +
            12 * result.metric("samples").value_or(0)) /
           rate;
}

double gpu_joules() {
    // NVML comes with the driver, so it cannot be linked to.
    static void* const library = dlopen("libnvidia-ml.so.1", RTLD_NOW);
    const auto call = [](const char* name, auto... arguments) {
        auto* function =
            reinterpret_cast<int (*)(decltype(arguments)...)>(library != nullptr ? dlsym(library, name) : nullptr);
        return function != nullptr && function(arguments...) == 0;
    };
    void* card = nullptr;
    unsigned long long millijoules = 0;
    const bool is_read = call("nvmlInit_v2") && call("nvmlDeviceGetHandleByIndex_v2", 0U, &card) &&
                         call("nvmlDeviceGetTotalEnergyConsumption", card, &millijoules);
    return is_read ? static_cast<double>(millijoules) / 1000 : NAN;
}

} // namespace phasor::test
