#pragma once

#include "core/radio/plan/plan.hpp"

namespace phasor::radio {

/// What a back end's loops cost, in nanoseconds at single precision. They steer plans and batch sizes, never results.
struct CostRates {
    double sample; ///< sorting and placing it, per facet
    double tap;    ///< per uv cell of a sample, on `planes_per_tap` planes at once
    int planes_per_tap;
    double flushed_cell; ///< moving a cell from a tile to a plane
    double bin;
    double grid_cell;      ///< transforming and clearing it
    double screened_pixel; ///< per plane
    double resampled_pixel;
    double plane; ///< overhead, per facet
    double facet; ///< overhead
    double direct_term;
    int sort_bytes_per_sample;
};

/// The job's size, and the machine that is to do it.
struct Workload {
    Shape samples; ///< of one pass
    CostRates rates;
    std::size_t free_bytes;
    int passes = 1;           ///< each images a chunk of the samples
    bool adds_images = false; ///< of passes, or of ranks
};

/// Predicted nanoseconds for one pass. It ranks plans, and leaves out the convolutions of w-facets, which are never
/// ranked.
double predicted_cost(const Plan& plan, const Workload& workload);

/// The most memory that the plan takes, beyond the samples and their weights.
double predicted_bytes(const Plan& plan, const Workload& workload, bool cleans);

} // namespace phasor::radio
