#pragma once

#include "core/image/chart.hpp"
#include "core/radio/engine/job.hpp"

namespace phasor::radio {

/// How the samples lie along w, with the plan's planes.
Chart w_distribution(const Job& job, const Visibilities& visibilities);

/// The power of up to 16 planes' w-kernels, side by side, for the facet furthest from the centre.
std::shared_ptr<const Raster> w_kernel_sheet(const Plan& plan, const WKernels& kernels);

} // namespace phasor::radio
