#include "tests/support/backends.hpp"

#include "app/recipes.hpp"
#include "gpu/radio/imager.hpp"
#include "gpu/runtime/device.hpp"

namespace phasor::test {

void BackendTest::SetUp() {
    if (GetParam() == "cuda" && gpu::why_unavailable()) {
        GTEST_SKIP() << "No GPU: " << gpu::why_unavailable().value_or("");
    }
}

std::unique_ptr<radio::Imager> BackendTest::make_imager() {
    return GetParam() == "cuda" ? gpu::make_imager() : radio::make_cpu_imager();
}

Result BackendTest::image(const std::string& input, const std::map<std::string, std::string>& parameters) {
    auto on_backend = parameters;
    on_backend["backend"] = GetParam();
    const auto engine = find_engine("radio").make();
    Progress progress;
    Result result = engine->run(radio_settings(input, on_backend), progress);
    engine->fill_layer(result, "psf", progress);
    engine->check(result, progress);
    return result;
}

Settings radio_settings(const std::string& input, const std::map<std::string, std::string>& parameters) {
    Recipe recipe = open_recipe(input, "radio");
    for (const auto& [name, text] : parameters) {
        recipe.parameters[name] = text;
    }
    return {find_engine("radio").description.parameters, recipe};
}

} // namespace phasor::test
