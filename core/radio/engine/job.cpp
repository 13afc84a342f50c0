#include "core/radio/engine/job.hpp"

#include "core/radio/data/visibilities.hpp"
#include "core/radio/plan/image_defaults.hpp"
#include "core/radio/plan/working_image.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace phasor::radio {
namespace {

Lattice lattice_from(const Settings& settings, const Visibilities& visibilities) {
    const auto sides = settings.pair("size");
    Lattice lattice = choose_image({visibilities.shortest_baseline(), visibilities.longest_baseline()},
                                   sides ? greater(sides->row, sides->column) : settings.optional_integer("size"),
                                   settings.optional_number("cell"));
    if (sides) {
        lattice.shape = {sides->row, sides->column};
        lattice.reference = {sides->row / 2, sides->column / 2};
    }
    const SkyPosition phase_centre = visibilities.info.phase_centre;
    const Direction centre = direction_of({settings.optional_number("centre-ra").value_or(phase_centre.right_ascension),
                                           settings.optional_number("centre-dec").value_or(phase_centre.declination)},
                                          phase_centre);
    lattice.reference_l = centre.l + settings.number("shift-east");
    lattice.reference_m = centre.m + settings.number("shift-north");
    if (centre.n <= 0 || std::hypot(lattice.reference_l, lattice.reference_m) > 0.99) {
        throw UsageError(
            fmt::format("the image's centre must be within 80 degrees of the phase centre, which is at {} {}",
                        format_right_ascension(phase_centre.right_ascension, arcsecond),
                        format_declination(phase_centre.declination, arcsecond)));
    }
    return lattice;
}

ImagingRequest request_from(const Settings& settings, const Visibilities& visibilities) {
    const Values applying = settings.values();
    const auto count = [&](std::string_view name) {
        return applying.contains(name) ? settings.optional_integer(name) : std::nullopt;
    };
    ImagingRequest request{.image = lattice_from(settings, visibilities),
                           .method = settings.choice<Method>("method"),
                           .facets = count("facets"),
                           .w_planes = count("w-planes"),
                           .classic_kernels = settings.text("kernels") == "classic",
                           .precision = settings.choice<Precision>("precision"),
                           .must_predict = settings.text("deconvolve") == "clean"};
    if (applying.contains("accuracy")) {
        request.accuracy = settings.number("accuracy");
    }
    return request;
}

int last_channel(const Visibilities& visibilities) {
    return std::ranges::max(visibilities.channel_numbers());
}

std::string what_there_is(const Visibilities& visibilities) {
    return fmt::format("the data has channels 0 to {} ({} to {} unflagged), times from 0 to {:.6g} s, and baselines of "
                       "{:.4g} to {:.4g} wavelengths",
                       last_channel(visibilities),
                       format_quantity(visibilities.lowest_frequency(), Dimension::frequency),
                       format_quantity(visibilities.highest_frequency(), Dimension::frequency), visibilities.duration(),
                       visibilities.shortest_baseline(), visibilities.longest_baseline());
}

/// Empty for all.
std::optional<Selection> selection_from(const Settings& settings, const Visibilities& visibilities,
                                        const ChannelRange& channels) {
    // Times are kept in single precision, and files round theirs.
    const double slack = 1e-3 + 1e-6 * visibilities.duration();
    const auto given = [&](const char* name, double otherwise) {
        return settings.optional_number(name).value_or(otherwise);
    };
    Selection selection{.ranges = {{given("start-time", -HUGE_VAL) - slack, given("end-time", HUGE_VAL) + slack},
                                   {given("uv-min", 0), given("uv-max", HUGE_VAL)}}};
    if (channels.first == 0 && channels.last == last_channel(visibilities) && channels.hertz == ChannelRange{}.hertz &&
        selection.ranges.seconds == SampleRanges().seconds &&
        selection.ranges.wavelengths == SampleRanges().wavelengths) {
        return std::nullopt;
    }
    for (std::size_t entry = 0; const int number : visibilities.channel_numbers()) {
        const double frequency = visibilities.inverse_wavelengths()[entry++] * speed_of_light;
        selection.frequencies.push_back(channels.holds(number, frequency) ? 1 : 0);
    }
    return selection;
}

} // namespace

bool ChannelRange::holds(int number, double frequency) const {
    return number >= first && number <= last && frequency >= hertz.low && frequency <= hertz.high;
}

void ChannelRange::include(const ChannelRange& other) {
    first = lesser(first, other.first);
    last = greater(last, other.last);
    hertz = {lesser(hertz.low, other.hertz.low), greater(hertz.high, other.hertz.high)};
}

ChannelRange chosen_channels(const Settings& settings, const Visibilities& visibilities) {
    const ChannelRange channels{settings.optional_integer("first-channel").value_or(0),
                                lesser(settings.optional_integer("last-channel").value_or(last_channel(visibilities)),
                                       last_channel(visibilities))};
    if (channels.first > channels.last) {
        throw UsageError("no channel is selected; " + what_there_is(visibilities));
    }
    return channels;
}

Job prepare_job(const Settings& settings, const Visibilities& visibilities, const ChannelRange& channels,
                Imager& imager, StageTimer& timer, Progress& progress) {
    Job job{request_from(settings, visibilities)};
    job.rule = {settings.choice<Weighting>("weighting"),
                settings.number("robust"),
                job.request.image.shape,
                job.request.image.step_m,
                settings.optional_number("taper").value_or(0),
                selection_from(settings, visibilities, channels)};
    job.tilt = fit_baseline_plane(visibilities);
    for (const bool frugal : {false, true}) {
        imager.be_frugal(frugal);
        job.coverage = imager.weigh(job.rule, job.tilt, progress);
        timer.finish("weights");
        if (job.coverage.used == 0) {
            break;
        }
        if (job.request.w_planes > 0 && !job.request.classic_kernels) {
            job.request.w_profile = imager.w_profile(progress);
        }
        try { // all ranks plan alike, so all try again
            job.plan = plan_imaging(job.request, job.coverage, job.tilt, imager.workload());
            timer.finish("plan");
            break;
        } catch (const OutOfMemory&) {
            if (frugal) {
                throw;
            }
        }
    }
    return job;
}

CleanOptions clean_options(const Settings& settings, const Job& job) {
    return {.gain = settings.number("gain"),
            .major_gain = settings.number("major-gain"),
            .threshold = settings.number("threshold"),
            .auto_threshold = settings.number("auto-threshold"),
            .auto_mask = settings.number("auto-mask"),
            .iterations = settings.integer("iterations"),
            .major_cycles = settings.integer("major-cycles"),
            .accuracy = job.request.accuracy};
}

void require_samples(const Job& job, const Visibilities& visibilities) {
    if (job.coverage.used == 0) {
        if (job.coverage.too_long > 0) {
            throw Error("nothing is left to image: " + too_long_note(job, visibilities));
        }
        throw UsageError(fmt::format("no sample is selected{}; {}", job.rule.taper > 0 ? " or left by the taper" : "",
                                     what_there_is(visibilities)));
    }
}

Plan psf_plan(const Job& job, const Workload& workload) {
    ImagingRequest centred = job.request;
    centred.image.reference_l = centred.image.reference_m = 0;
    const bool is_shifted = job.request.image.reference_l != 0 || job.request.image.reference_m != 0;
    return is_shifted ? plan_imaging(centred, job.coverage, job.tilt, workload) : job.plan;
}

bool promises_accuracy(const ImagingRequest& request) {
    const bool convolves = request.method == Method::w_facets || request.method == Method::w_projection;
    return request.method == Method::automatic ||
           (!request.w_planes && (request.method == Method::w_stacking || (convolves && !request.classic_kernels)));
}

std::optional<Job> finer_job(const Job& job, std::optional<double> error, double wanted, const Workload& workload) {
    const double best = best_accuracy(job.request.precision);
    if (job.request.must_predict || !promises_accuracy(job.request) || !error || *error <= wanted ||
        job.request.accuracy <= best) {
        return std::nullopt;
    }
    Job finer = job;
    finer.request.accuracy = greater(job.request.accuracy * wanted / (4 * *error), best);
    try {
        finer.plan = plan_imaging(finer.request, finer.coverage, finer.tilt, workload);
    } catch (const Error&) {
        return std::nullopt; // it does not fit; the image in hand is still worth having
    }
    return finer;
}

std::string too_long_note(const Job& job, const Visibilities& visibilities) {
    const double sufficient = round_to_digits(0.47 / visibilities.longest_baseline() / arcsecond, 2) * arcsecond;
    return fmt::format("{} of {} samples lie on baselines too long for a cell of {}; a cell of {} keeps all",
                       format_count(job.coverage.too_long), format_count(job.coverage.too_long + job.coverage.used),
                       format_quantity(job.rule.cell, Dimension::angle), format_quantity(sufficient, Dimension::angle));
}

double guess_work(const Settings& settings, const Visibilities& visibilities) {
    const ImagingRequest request = request_from(settings, visibilities);
    const bool is_cheapest = request.method == Method::automatic || request.method == Method::fft;
    return (250 * static_cast<double>(visibilities.usable_samples()) +
            120 * static_cast<double>(request.image.shape.size())) *
           (is_cheapest ? 1 : 20) * (request.must_predict ? 12 : 1) * settings.number("output-channels");
}

} // namespace phasor::radio
