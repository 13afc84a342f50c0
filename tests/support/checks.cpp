#include "tests/support/checks.hpp"

namespace phasor::test {

std::vector<double> pixels_of(const Raster& raster) {
    const HostPixels pixels = raster.to_host();
    if (const auto* single = std::get_if<std::vector<float>>(&pixels)) {
        return {single->begin(), single->end()};
    }
    return std::get<std::vector<double>>(pixels);
}

double relative_error(const std::vector<double>& found, const std::vector<double>& exact) {
    double difference = found.size() == exact.size() ? 0 : HUGE_VAL;
    double size = 0;
    for (std::size_t i = 0; i < std::min(found.size(), exact.size()); ++i) {
        if (std::isnan(found[i]) != std::isnan(exact[i])) {
            return HUGE_VAL;
        }
        if (!std::isnan(exact[i])) {
            difference += std::pow(found[i] - exact[i], 2);
            size += exact[i] * exact[i];
        }
    }
    return std::sqrt(difference / size);
}

std::string failure_of(const std::function<void()>& action) {
    try {
        action();
    } catch (const std::exception& error) {
        return error.what();
    }
    return {};
}

} // namespace phasor::test
