#pragma once

#include "core/radio/clean/clean.hpp"
#include "core/radio/plan/planner.hpp"
#include "core/workbench/settings.hpp"

namespace phasor::radio {

/// Channels, counted through all windows, that also lie in a band. All ends are included.
struct ChannelRange {
    int first;
    int last;
    Range hertz{0, HUGE_VAL};

    [[nodiscard]] bool holds(int number, double frequency) const;
    /// Widens it to hold the other's channels too.
    void include(const ChannelRange& other);
};

/// One image's worth of decisions.
struct Job {
    ImagingRequest request;
    WeightingRule rule;
    SkySurface tilt;
    Coverage coverage;
    Plan plan;
};

/// Throws a UsageError that says what the data has.
ChannelRange chosen_channels(const Settings& settings, const Visibilities& visibilities);

/// Weighs the selected samples of some channels in `imager`, and plans their image, unless none is left.
Job prepare_job(const Settings& settings, const Visibilities& visibilities, const ChannelRange& channels,
                Imager& imager, StageTimer& timer, Progress& progress);

CleanOptions clean_options(const Settings& settings, const Job& job);

/// Throws an Error that says why, if the job has no sample.
void require_samples(const Job& job, const Visibilities& visibilities);

/// The job's plan, moved to the phase centre, where the PSF peaks.
Plan psf_plan(const Job& job, const Workload& workload);

/// Not where the user has chosen an approximation, or fixed the planes.
bool promises_accuracy(const ImagingRequest& request);

/// Kernels bound each sample's error, so an image far fainter than the sources outside it can still miss the accuracy
/// that is `wanted`. This is the job that should then meet it, if there is one.
std::optional<Job> finer_job(const Job& job, std::optional<double> error, double wanted, const Workload& workload);

std::string too_long_note(const Job& job, const Visibilities& visibilities);

/// Roughly one CPU core's nanoseconds, before there is a plan.
double guess_work(const Settings& settings, const Visibilities& visibilities);

} // namespace phasor::radio
