#pragma once

#include "core/sar/analysis/target_view.hpp"
#include "core/sar/engine/scene_metrics.hpp"
#include "core/workbench/settings.hpp"

namespace phasor::sar {

/// What both engines do with a focused image. It remembers the latest, and the one before.
class ImageAnalysis {
public:
    /// Gives `result` its first layers: the multilooked image if one is asked for, and `image` with `pixels`. Takes
    /// the times from `timer`.
    void begin(Result& result, const Settings& settings, Layer image, std::shared_ptr<const Raster> pixels,
               ImageOrigin origin, Focuser& focuser, StageTimer& timer);

    void check(Result& result, Focuser& focuser, Progress& progress);
    [[nodiscard]] Inspection inspect(const Result& result, const std::optional<Pick>& pick) const;

    /// Of the latest run.
    [[nodiscard]] const Settings& settings() const { return settings_; }

private:
    [[nodiscard]] TargetSearch search() const;
    [[nodiscard]] TargetResponse target_near(const Raster& image, Pixel click) const;
    void compare(Result& result, const Raster& main, Progress& progress);

    Settings settings_{{}, {}};
    ImageOrigin origin_;
    std::vector<TargetResponse> targets_;
    std::optional<Amplitudes> previous_;
};

} // namespace phasor::sar
