#include "tests/support/checks.hpp"

namespace phasor::test {

std::vector<double> pixels_of(const Raster& raster) {
    return std::visit([](const auto& values) { return std::vector<double>(values.begin(), values.end()); },
                      raster.to_host());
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
