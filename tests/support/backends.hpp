#pragma once

#include "app/runs/engines.hpp"
#include "core/cfar/detector.hpp"
#include "core/radio/gridding/imager.hpp"
#include "core/sar/focusing/focuser.hpp"
#include "core/unwrap/solver/unwrapper.hpp"

#include <gtest/gtest.h>

namespace phasor::test {

/// A suite derived from this runs on both back ends, and says so where it skips the GPU.
class BackendTest : public testing::TestWithParam<std::string> {
protected:
    void SetUp() override;

    [[nodiscard]] static std::unique_ptr<radio::Imager> make_imager();
    [[nodiscard]] static std::unique_ptr<sar::Focuser> make_focuser();
    [[nodiscard]] static std::unique_ptr<cfar::Detector> make_detector();
    [[nodiscard]] static std::unique_ptr<unwrap::Unwrapper> make_unwrapper();
    /// Runs and checks a recipe on this back end.
    [[nodiscard]] static Result run(const std::string& engine, const std::string& input,
                                    const std::map<std::string, std::string>& parameters, bool all_layers = true);
    /// The same for the radio engine.
    [[nodiscard]] static Result image(const std::string& input, const std::map<std::string, std::string>& parameters);
};

Settings radio_settings(const std::string& input, const std::map<std::string, std::string>& parameters);

} // namespace phasor::test

#define ON_BOTH_BACKENDS(Suite)                                                                                        \
    INSTANTIATE_TEST_SUITE_P(On, Suite, testing::Values("cpu", "cuda"), [](const auto& test) { return test.param; })
