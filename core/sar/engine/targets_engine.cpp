#include "core/sar/engine/image_analysis.hpp"
#include "core/sar/engine/input.hpp"
#include "core/workbench/staged_input.hpp"

#include <fmt/format.h>

namespace phasor::sar {
namespace {

class TargetsEngine final : public Engine {
public:
    explicit TargetsEngine(Factory<Focuser> make_focuser) : staged_(std::move(make_focuser)) {}

    Result run(const Settings& settings, Progress& progress) override {
        if (settings.is_simulated()) {
            throw UsageError("targets measures a focused image from a file; focus simulates, and measures too");
        }
        Result result{.parameters = settings.values()};
        staged_.prepare(
            settings, input_groups(settings), result, progress,
            [&] { return normalised(read_image(settings, progress)); },
            [](Focuser& focuser, const Samples& image) {
                focuser.load({image.array.pairs(), image.array.shape.size()}, image.array.shape);
            },
            [](const Samples& image) { return 4.0 * static_cast<double>(image.array.shape.size()); });
        const auto& [input, scale] = staged_.input();
        result.input_summary = fmt::format("{} rows x {} columns", input.shape.rows, input.shape.columns);
        result.add_notes(input.notes);

        StageTimer timer;
        auto pixels = staged_.processor().loaded();
        timer.finish("copy");
        analysis_.begin(result, settings, {.name = "image", .title = "Image", .unit = "dB", .frame = input.frame},
                        std::move(pixels), {.scale = scale}, staged_.processor(), timer);
        return result;
    }

    void fill_layer(Result& /*result*/, std::string_view /*name*/, Progress& /*progress*/) override {}

    void check(Result& result, Progress& progress) override { analysis_.check(result, staged_.processor(), progress); }

    Inspection inspect(const Result& result, const std::optional<Pick>& pick) override {
        return analysis_.inspect(result, pick);
    }

private:
    StagedInput<Samples, Focuser> staged_;
    ImageAnalysis analysis_;
};

} // namespace

std::unique_ptr<Engine> make_targets_engine(Factory<Focuser> make_focuser) {
    return std::make_unique<TargetsEngine>(std::move(make_focuser));
}

} // namespace phasor::sar
