#include "core/radio/engine/input.hpp"

#include "core/base/text.hpp"
#include "core/device/cpu.hpp"
#include "core/image/device_raster.hpp"
#include "core/radio/io/visibility_file.hpp"
#include "core/radio/plan/image_defaults.hpp"
#include "core/radio/plan/planner.hpp"
#include "core/radio/plan/working_image.hpp"
#include "core/radio/simulator/simulation_files.hpp"
#include "core/radio/simulator/simulator.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace phasor::radio {
namespace {

bool is_one_of(const std::string& name, const std::vector<std::string>& names) {
    return std::ranges::count(names, name) > 0;
}

Observation observation_from(const Settings& settings) {
    const std::string& name = settings.text("layout");
    ArrayLayout layout = is_one_of(name, generated_layout_names()) ? generate_layout(name) : read_layout(name);
    const auto latitude = settings.optional_number("latitude") ? settings.optional_number("latitude") : layout.latitude;
    if (!latitude) {
        throw UsageError(name + " gives east, north and up, so the latitude must be set too");
    }
    return {.layout = std::move(layout),
            .latitude = *latitude,
            .phase_centre = {settings.number("right-ascension"),
                             settings.optional_number("declination").value_or(*latitude)},
            .hour_angle = settings.number("hour-angle"),
            .duration = settings.number("duration"),
            .times = settings.integer("times"),
            .frequency = settings.number("frequency"),
            .bandwidth = settings.number("bandwidth"),
            .channels = settings.integer("channels"),
            .uv_limit = settings.optional_number("uv-limit").value_or(HUGE_VAL),
            .noise = settings.number("noise"),
            .seed = static_cast<std::uint64_t>(settings.integer("seed"))};
}

std::string in_words(SkyPosition place) {
    return format_right_ascension(place.right_ascension, arcsecond) + " " +
           format_declination(place.declination, arcsecond);
}

Remedy pointing_at(SkyPosition place) {
    const double degrees = place.right_ascension / degree;
    return {{"right-ascension", fmt::format("{:.12g}deg", degrees - 360 * std::floor(degrees / 360))},
            {"declination", fmt::format("{:.12g}deg", place.declination / degree)}};
}

void note_if_moved(const SkyPicture& picture, ObservationInfo& info) {
    if (picture.place && picture.cell) {
        const Direction offset = direction_of(*picture.place, info.phase_centre);
        if (offset.n < 0 || std::hypot(offset.l, offset.m) > *picture.cell / 2) {
            info.advice.emplace_back("the sky's middle is moved to the phase centre, from " + in_words(*picture.place),
                                     pointing_at(*picture.place));
        }
    }
}

/// Adds a picture's prediction to the samples. Those too long to see its pixels as a smooth sky get nothing.
void observe_picture(SkyPicture picture, double width, Visibilities& visibilities, Imager& imager, Progress& progress) {
    const Shape shape = picture.fluxes.shape;
    const double cell = width / greater(shape.rows, shape.columns);
    const SkySurface tilt = fit_baseline_plane(visibilities);
    imager.load(visibilities);
    const Coverage coverage = imager.weigh({.size = shape, .cell = cell}, tilt, progress);
    if (coverage.used == 0) {
        throw UsageError("every baseline is too long for the picture's pixels; lower sky-width");
    }
    if (coverage.too_long > 0) {
        visibilities.info.notes.push_back(
            format_count(coverage.too_long) +
            " samples are too long for the sky's pixels, and see nothing of it; lower sky-width to include them");
    }
    const Lattice lattice{.shape = shape, .reference = picture.middle, .step_l = -cell, .step_m = cell};
    const Plan plan =
        plan_imaging({.image = lattice, .accuracy = 1e-5, .must_predict = true}, coverage, tilt, imager.workload());
    StageTimer timer;
    const auto add = [values = visibilities.values()](std::size_t index, Complex<double> value) {
        values[index] += {static_cast<float>(value.re), static_cast<float>(value.im)};
    };
    imager.predict(plan, DeviceRaster<float, Cpu>(std::move(picture.fluxes.numbers), shape), add, timer, progress);
}

Input simulate(const Settings& settings, const Factory<Imager>& make_imager, Progress& progress) {
    Observation observation = observation_from(settings);
    Input input{track(observation),
                {{"latitude", observation.latitude}, {"declination", observation.phase_centre.declination}}};
    // Before the edits, so that the sky stays while the array changes.
    const Lattice usual =
        choose_image({input.visibilities.shortest_baseline(), input.visibilities.longest_baseline()}, {}, {});
    const auto width_or = [&](double otherwise) {
        const double width = settings.optional_number("sky-width").value_or(otherwise);
        input.resolved["sky-width"] = width;
        return width;
    };
    if (const auto edits = settings.optional_text("array-edits")) {
        observation.layout = edited(std::move(observation.layout), *edits);
        input.visibilities = track(observation);
    }

    const std::string& name = settings.text("sky");
    if (is_one_of(name, generated_sky_names())) {
        input.truth = generate_sky(
            name, {width_or(usual.shape.rows * usual.step_m), settings.integer("sources"), observation.seed});
    } else if (!is_sky_picture(name)) {
        SkyList list = read_sky_model(name, observation.phase_centre, observation.frequency);
        input.truth = std::move(list.sources);
        input.has_listed_sky = true;
        std::ranges::copy(list.notes, std::back_inserter(input.visibilities.info.notes));
    }
    observe(observation, input.truth.value_or(SkyModel()), input.visibilities, progress);
    if (!input.truth) {
        SkyPicture picture = read_sky_picture(name, progress);
        note_if_moved(picture, input.visibilities.info);
        std::ranges::copy(picture.notes, std::back_inserter(input.visibilities.info.notes));
        const double width =
            width_or(picture.cell ? *picture.cell * greater(picture.fluxes.shape.rows, picture.fluxes.shape.columns)
                                  : usual.shape.rows * usual.step_m);
        observe_picture(std::move(picture), width, input.visibilities,
                        *make_imager(settings.choice<Backend>("backend")), progress);
    }
    input.observation = std::move(observation);
    input.visibilities.share_among(settings.ranks());
    return input;
}

bool reaches_into(const Source& source, const Lattice& image) {
    const double column = image.reference.column + (source.l - image.reference_l) / image.step_l;
    const double row = image.reference.row + (source.m - image.reference_m) / image.step_m;
    const double margin = 0.5 + source.major / std::abs(image.step_m);
    return column > -margin && row > -margin && column < image.shape.columns - 1 + margin &&
           row < image.shape.rows - 1 + margin;
}

} // namespace

std::optional<Note> empty_image_note(const Input& input, const Lattice& image) {
    const auto is_seen = [&](const Source& source) { return reaches_into(source, image); };
    if (!input.truth || input.truth->empty() || std::ranges::any_of(*input.truth, is_seen)) {
        return std::nullopt;
    }
    const Source brightest =
        std::ranges::max(*input.truth, {}, [](const Source& source) { return std::abs(source.flux); });
    const SkyFrame frame{.centre = input.visibilities.info.phase_centre, .cell = 1};
    const SkyPosition place = frame.to_sky({-brightest.l, brightest.m}).value_or(frame.centre);
    Note note("no source is in the image, so it shows only side lobes; the brightest is at " + in_words(place));
    if (input.has_listed_sky) { // a generated sky would move with the phase centre
        note.remedy = pointing_at(place);
    }
    return note;
}

Input load_input(const Settings& settings, const Factory<Imager>& make_imager, Progress& progress) {
    progress.begin(settings.is_simulated() ? "Simulating" : "Reading");
    if (settings.is_simulated()) {
        return simulate(settings, make_imager, progress);
    }
    Visibilities visibilities = read_visibilities(settings.input(),
                                                  {.field = settings.optional_text("field"),
                                                   .column = settings.optional_text("column"),
                                                   .weight_column = settings.optional_text("weight-column"),
                                                   .polarisation = upper_case(settings.text("polarisation")),
                                                   .ranks = &settings.ranks()},
                                                  progress);
    Values resolved{{"field", visibilities.info.field}, {"column", visibilities.info.column}};
    return {std::move(visibilities), std::move(resolved)};
}

} // namespace phasor::radio
