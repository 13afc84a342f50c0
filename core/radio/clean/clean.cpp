#include "core/radio/clean/clean.hpp"

#include "core/base/units.hpp"
#include "core/radio/clean/local_noise.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace phasor::radio {
namespace {

/// A minor cycle's time grows with the square of its list.
constexpr std::size_t most_candidates = 1 << 14;
constexpr int most_setbacks = 3;

float size_of(const Component& point) {
    return std::abs(point.value);
}

/// In the order of the pixels, with those of one pixel summed.
std::vector<Component> merged(std::vector<Component> points, const std::vector<Component>& more) {
    points.insert(points.end(), more.begin(), more.end());
    std::ranges::sort(points, {}, place_of);
    std::vector<Component> sums;
    for (const Component& point : points) {
        if (!sums.empty() && sums.back().pixel == point.pixel) {
            sums.back().value += point.value;
        } else {
            sums.push_back(point);
        }
    }
    return sums;
}

/// A source that lies between pixels needs its neighbours too.
std::vector<Pixel> pixels_around(const std::vector<Component>& seeds, Shape shape) {
    std::vector<Component> around;
    for (const Component& point : seeds) {
        for (const Pixel step : {Pixel{0, 0}, {0, 1}, {1, 0}, {0, -1}, {-1, 0}}) {
            if (const Pixel pixel{point.pixel.row + step.row, point.pixel.column + step.column};
                shape.holds(pixel.row, pixel.column)) {
                around.push_back({pixel, 0});
            }
        }
    }
    std::vector<Pixel> pixels;
    std::ranges::transform(merged(std::move(around), {}), std::back_inserter(pixels), &Component::pixel);
    return pixels;
}

/// Leaves those above the floor, in the order of the pixels. Returns the floor, raised if they would be too many.
float keep_brightest(std::vector<Component>& pixels, float floor, double peak) {
    if (pixels.size() > most_candidates) {
        std::ranges::nth_element(pixels, pixels.begin() + most_candidates, std::greater(), size_of);
        floor = greater(floor, lesser(size_of(pixels[most_candidates]), static_cast<float>(0.99 * peak)));
        pixels.resize(most_candidates);
    }
    std::erase_if(pixels, [&](const Component& point) { return size_of(point) < floor; });
    std::ranges::sort(pixels, {}, place_of);
    return floor;
}

Clean::Step step_of(const Layer& residual, int iterations) {
    return {iterations, greater(residual.statistics.maximum, -residual.statistics.minimum), residual.statistics.rms(),
            robust_deviation(*residual.sorted_sample)};
}

} // namespace

Clean::Clean(const CleanOptions& options, const Plan& plan, Imager& imager, const Layer& dirty, const Raster& psf,
             const std::optional<Beam>& beam)
    : options_(options), plan_(plan), imager_(imager), psf_{floats_of(psf), psf.shape(), plan.image.reference},
      beam_(beam_stamp(beam ? *beam
                            : throw Error("the PSF has no closed main lobe, so CLEAN has no beam to restore with"),
                       plan.image)),
      finest_(lesser(options.accuracy, 1e-3) * step_of(dirty, 0).peak), major_gain_(options.major_gain),
      residual_(dirty), steps_{step_of(dirty, 0)} {
    std::ranges::replace_if(psf_.values, [](float value) { return std::isnan(value); }, 0.0F);
}

std::shared_ptr<const Raster> Clean::restored() const {
    return imager_.restore(*residual_.raster, model_, beam_);
}

bool Clean::has_reached_a_limit() {
    if (setbacks_ >= most_setbacks) {
        shortfall_ = "its residual began to grow, so it kept the best model. A more accurate method or a lower gain "
                     "may go further";
    } else if (steps_.back().iterations >= options_.iterations) {
        shortfall_ = "it has used all its iterations";
    } else if (std::ssize(steps_) > options_.major_cycles) {
        shortfall_ = "it has used all its major-cycles";
    }
    return !shortfall_.empty();
}

bool Clean::has_left_much(Progress& progress) const {
    constexpr double much_of_the_peak = 0.1;
    constexpr double like_noise = 0.2;
    const Step& now = steps_.back();
    const double given = options_.threshold;
    if (now.peak <= (given > 0 ? given : much_of_the_peak * steps_.front().peak)) {
        return false;
    }
    // Noise adds up in power and the sky in amplitude, so only noise leaves the scatter that the samples' power gives.
    return given > 0 || std::abs(now.noise / imager_.rms_as_noise(progress) - 1) > like_noise;
}

std::vector<Component> Clean::candidates(double least, double mask_level) const {
    const auto standing_out = static_cast<float>(std::max({least, mask_level, (1 - major_gain_) * steps_.back().peak}));
    std::vector<Component> pixels = imager_.brightest(*residual_.raster, standing_out);
    const std::vector<Pixel> mask = pixels_around(seeds_, psf_.shape);
    for (std::size_t index = 0; const double value : residual_.raster->values_at(mask)) {
        if (const Component point{mask[index++], static_cast<float>(value)};
            size_of(point) > least && size_of(point) <= standing_out) {
            pixels.push_back(point);
        }
    }
    return pixels;
}

bool Clean::major_cycle(StageTimer& timer, Progress& progress) {
    const Step now = steps_.back();
    const double noise = final_noise_.value_or(now.noise);
    const double automatic_threshold = greater(options_.auto_threshold * noise, finest_);
    const double threshold = greater(options_.threshold, automatic_threshold);
    const auto mask_level = static_cast<float>(options_.auto_mask * noise);
    std::vector<Component> pixels = candidates(threshold, mask_level);
    const double peak = pixels.empty() ? 0 : size_of(std::ranges::max(pixels, {}, size_of));
    // An automatic threshold is not worth a major cycle for its last tenth.
    if (has_settled_ || peak <= greater(threshold, 1.1 * automatic_threshold)) {
        if (has_left_much(progress)) {
            shortfall_ = fmt::format("a peak of {} is left, within auto-mask or auto-threshold times the residual's "
                                     "scatter. If that is side lobes and not noise, lower them",
                                     format_quantity(now.peak, Dimension::flux, 3));
        }
        return false;
    }
    if (has_reached_a_limit()) {
        return false;
    }

    progress.begin("Cleaning");
    const float floor = keep_brightest(pixels, static_cast<float>(greater(threshold, (1 - major_gain_) * peak)), peak);
    const auto gain = static_cast<float>(options_.gain);
    const int allowed = options_.iterations - now.iterations;
    const MinorCycle unmasked = minor_cycle(pixels, psf_, {gain, greater(floor, mask_level), allowed}, progress);
    std::vector<Component> seeds = merged(seeds_, unmasked.found);
    const std::vector<Pixel> mask = pixels_around(seeds, psf_.shape);
    std::erase_if(pixels, [&](const Component& point) {
        return !std::ranges::binary_search(mask, place_of(point), {},
                                           [](Pixel pixel) { return std::pair(pixel.row, pixel.column); });
    });
    const MinorCycle masked = minor_cycle(pixels, psf_, {gain, floor, allowed - unmasked.iterations}, progress);
    std::vector<Component> model = merged(merged(model_, unmasked.found), masked.found);
    timer.finish("minor cycles");

    StageTimer parts;
    Layer residual = residual_;
    residual.fill(imager_.residual(plan_, model, parts, progress).raster);
    timer.finish("major cycles");
    if (const Step next = step_of(residual, now.iterations + unmasked.iterations + masked.iterations);
        next.rms < 1.05 * std::ranges::min(steps_, {}, &Step::rms).rms) {
        seeds_ = std::move(seeds);
        has_settled_ = floor <= mask_level && threshold <= automatic_threshold && next.rms > 0.995 * now.rms;
        if (floor <= static_cast<float>(threshold)) {
            final_noise_ = noise;
        }
        steps_.push_back(next);
        model_ = std::move(model);
        residual_ = std::move(residual);
    } else { // the central PSF is too unlike the others to be trusted so far
        major_gain_ /= 2;
        ++setbacks_;
    }
    return true;
}

} // namespace phasor::radio
