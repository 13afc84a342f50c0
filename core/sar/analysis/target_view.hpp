#pragma once

#include "core/base/window.hpp"
#include "core/formats/arrays/input_scale.hpp"
#include "core/image/inspection.hpp"
#include "core/sar/analysis/point_target.hpp"

namespace phasor::sar {

/// What a target should look like along one axis.
struct IdealResponse {
    Window window;
    double bandwidth; ///< in turns per pixel
};

/// What is known of how an image was focused.
struct ImageOrigin {
    std::optional<IdealResponse> range;
    std::optional<IdealResponse> azimuth;
    TargetSearch search{}; ///< what the plan says of the image's geometry
    /// Of a closest range and a place along the track.
    std::function<bool(double, double)> is_fully_focused;
    InputScale scale;
};

/// The oversampled chip with its contours, and the two cuts beside theory.
Inspection view_target(const TargetResponse& target, const Layer& image, const ImageOrigin& origin);

} // namespace phasor::sar
