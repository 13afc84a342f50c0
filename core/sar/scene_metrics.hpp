#pragma once

#include "core/base/result.hpp"
#include "core/sar/focuser.hpp"

namespace phasor::sar {

/// Entropy and contrast.
void add_sharpness(Result& result, const PowerSums& sums);

/// The median over squares spread across the main layer's outline, or across all of it, so that edges and bright
/// targets do not count.
void add_radiometric_resolution(Result& result);

struct Amplitudes {
    Shape shape;
    std::vector<float> values;
};

/// Of complex pixels, or of real ones that are powers.
Amplitudes amplitudes_of(const HostPixels& pixels, Shape shape);

/// MSE, PSNR and SSIM, or a note on why there are none.
void add_similarity(Result& result, const Amplitudes& image, const Amplitudes& reference);

} // namespace phasor::sar
