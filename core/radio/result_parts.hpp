#pragma once

// How a radio run is put into the terms of a Result.

#include "core/base/result.hpp"
#include "core/radio/beam.hpp"
#include "core/radio/coverage.hpp"
#include "core/radio/plan.hpp"
#include "core/radio/visibilities.hpp"

namespace phasor::radio {

std::string summarise(const Visibilities& visibilities);

/// The dirty image and the PSF, with their axes and headers but no pixels.
std::vector<Layer> empty_layers(const Visibilities& visibilities, const Plan& plan, const Coverage& coverage);

struct MemoryUse {
    std::size_t kernels;
    std::size_t grids;
    std::size_t peak;
};

std::vector<Metric> run_metrics(const Layer& dirty, const Coverage& coverage, const MemoryUse& memory);

void add_error(Result& result, double error, int pixels);
void add_beam(Result& result, const Beam& beam);

} // namespace phasor::radio
