#pragma once

#include "core/radio/data/visibilities.hpp"
#include "core/radio/engine/job.hpp"
#include "core/radio/engine/measurements.hpp"
#include "core/workbench/result.hpp"

namespace phasor::radio {

// How a radio run is put into the terms of a Result.

/// With its axes and header, but no name and no pixels.
Layer sky_layer(const Settings& settings, const Visibilities& visibilities, const Job& job);

/// Its summaries, notes and parameters, and the metrics of the samples and the plan.
void describe_job(Result& result, const Settings& settings, const Visibilities& visibilities, const Job& job);

/// Replaces a metric of the same name, or else adds it.
void set_metric(Result& result, Metric metric);

/// The peak of `image`, the RMS of `background`, and their ratio.
void set_levels(Result& result, const Layer& image, const Layer& background);

/// Its metrics and its chart.
void describe_cleaning(Result& result, const Clean& clean);

void add_error(Result& result, const ErrorSums& sums);
void add_beam(Result& result, const Beam& beam);
void add_beam(Layer& layer, const Beam& beam);

} // namespace phasor::radio
