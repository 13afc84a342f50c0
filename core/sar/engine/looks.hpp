#pragma once

#include "core/image/layer.hpp"
#include "core/workbench/settings.hpp"

namespace phasor::sar {

/// The parameter `looks`. Throws a UsageError if the image is smaller.
Shape looks_from(const Settings& settings, Shape image);

/// Without pixels: the frame and the outlines of an image that is averaged in blocks.
Layer multilook_layer(const Layer& image, Shape looks);

} // namespace phasor::sar
