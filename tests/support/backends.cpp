#include "tests/support/backends.hpp"

#include "app/files/recipes.hpp"
#include "app/runs/repeated_run.hpp"
#include "gpu/cfar/detector.hpp"
#include "gpu/radio/imager.hpp"
#include "gpu/runtime/device.hpp"
#include "gpu/sar/focuser.hpp"
#include "gpu/unwrap/unwrapper.hpp"

namespace phasor::test {
namespace {

/// PHASOR_TEST_FAIL_ON_SKIP is 1 for every skip, or else words from the reason, such as "No GPU".
class SkipsAsFailures final : public testing::EmptyTestEventListener {
    void OnTestEnd(const testing::TestInfo& test) override {
        const char* words = std::getenv("PHASOR_TEST_FAIL_ON_SKIP");
        if (words == nullptr || !test.result()->Skipped()) {
            return;
        }
        const std::string reason = test.result()->GetTestPartResult(0).message();
        if (std::string_view(words) == "1" || reason.find(words) != std::string::npos) {
            ADD_FAILURE() << "PHASOR_TEST_FAIL_ON_SKIP forbids this skip: " << reason;
        }
    }
};

[[maybe_unused]] const bool watches_skips = [] {
    testing::UnitTest::GetInstance()->listeners().Append(new SkipsAsFailures);
    return true;
}();

Settings settings_for(const std::string& engine, const std::string& input,
                      const std::map<std::string, std::string>& parameters) {
    Recipe recipe = open_recipe(input, engine);
    for (const auto& [name, text] : parameters) {
        recipe.parameters[name] = text;
    }
    return {find_engine(engine).description.parameters, recipe};
}

} // namespace

void BackendTest::SetUp() {
    if (GetParam() == "cuda" && gpu::why_unavailable()) {
        GTEST_SKIP() << "No GPU: " << gpu::why_unavailable().value_or("");
    }
}

std::unique_ptr<radio::Imager> BackendTest::make_imager() {
    return GetParam() == "cuda" ? gpu::make_imager() : radio::make_cpu_imager();
}

std::unique_ptr<sar::Focuser> BackendTest::make_focuser() {
    return GetParam() == "cuda" ? gpu::make_focuser() : sar::make_cpu_focuser();
}

std::unique_ptr<cfar::Detector> BackendTest::make_detector() {
    return GetParam() == "cuda" ? gpu::make_detector() : cfar::make_cpu_detector();
}

std::unique_ptr<unwrap::Unwrapper> BackendTest::make_unwrapper() {
    return GetParam() == "cuda" ? gpu::make_unwrapper() : unwrap::make_cpu_unwrapper();
}

Result BackendTest::run(const std::string& engine, const std::string& input,
                        const std::map<std::string, std::string>& parameters, bool all_layers) {
    auto on_backend = parameters;
    on_backend["backend"] = GetParam();
    const auto running = find_engine(engine).make();
    Progress progress;
    Result result = run_repeatedly(*running, settings_for(engine, input, on_backend), 1, progress);
    for (std::size_t layer = 0; all_layers && layer < result.layers.size(); ++layer) {
        running->fill_layer(result, std::string(result.layers[layer].name), progress);
    }
    running->check(result, progress);
    return result;
}

Result BackendTest::image(const std::string& input, const std::map<std::string, std::string>& parameters) {
    return run("radio", input, parameters);
}

Settings radio_settings(const std::string& input, const std::map<std::string, std::string>& parameters) {
    return settings_for("radio", input, parameters);
}

} // namespace phasor::test
