#pragma once

#include "core/formats/arrays/input_scale.hpp"
#include "core/sar/focusing/focuser.hpp"
#include "core/workbench/result.hpp"

namespace phasor::sar {

/// Entropy and contrast.
void add_sharpness(Result& result, const PowerSums& sums);

/// The median over squares spread across the layer's outline, or across all of it, so that edges and bright
/// targets do not count.
void add_radiometric_resolution(Result& result, const Layer& layer);

struct Amplitudes {
    Shape shape;
    std::vector<float> values;
    InputScale scale;
};

/// Of complex pixels, or of real ones that are powers.
Amplitudes amplitudes_of(const HostPixels& pixels, Shape shape, InputScale scale);

/// MSE, PSNR and SSIM, or a note on why there are none.
void add_similarity(Result& result, const Amplitudes& image, Amplitudes reference);

} // namespace phasor::sar
