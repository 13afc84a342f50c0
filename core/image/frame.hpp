#pragma once

#include "core/image/plain_frame.hpp"
#include "core/image/sky_frame.hpp"

#include <variant>

namespace phasor {

/// What a layer's pixels stand for.
using Frame = std::variant<SkyFrame, PlainFrame>;

/// The same place in another frame, if it is there.
std::optional<ImagePoint> carried(ImagePoint point, const Frame& from, const Frame& to);

/// A pixel's width, in the frame's own unit.
double pixel_width(const Frame& frame);

/// Where a pixel is, for people; empty beyond the horizon.
std::optional<std::string> format_position(const Frame& frame, ImagePoint point);

} // namespace phasor
