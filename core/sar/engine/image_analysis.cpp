#include "core/sar/engine/image_analysis.hpp"

#include "core/formats/arrays/array_file.hpp"
#include "core/formats/arrays/array_repairs.hpp"
#include "core/sar/engine/looks.hpp"
#include "core/sar/engine/target_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace phasor::sar {
namespace {

Amplitudes read_amplitudes(const std::string& path, Progress& progress) {
    HostArray array = read_array(path, {}, {}, progress);
    blank_non_finite(array);
    const InputScale scale = normalise(array, array.is_complex ? Magnitudes::amplitudes : Magnitudes::powers);
    const std::size_t size = array.shape.size();
    return amplitudes_of(array.is_complex ? HostPixels(std::vector(array.pairs(), array.pairs() + size))
                                          : HostPixels(std::vector(array.numbers.data(), array.numbers.data() + size)),
                         array.shape, scale);
}

} // namespace

void ImageAnalysis::begin(Result& result, const Settings& settings, Layer image, std::shared_ptr<const Raster> pixels,
                          ImageOrigin origin, Focuser& focuser, StageTimer& timer) {
    settings_ = settings;
    result.parameters["chip"] = 1.0 * search().chip;
    origin_ = std::move(origin);
    if (const Shape looks = looks_from(settings, pixels->shape()); looks.size() > 1) {
        const auto means = focuser.multilook(*pixels, looks);
        timer.finish("multilook");
        result.layers.emplace_back(multilook_layer(image, looks)).fill(means);
    }
    result.take_times(timer);
    image.fill(std::move(pixels));
    if (image.statistics.count < image.raster->shape().size() || !std::isfinite(image.statistics.maximum)) {
        throw Error("some of the input's values are too large beside the rest for single precision; they may be "
                    "fill values");
    }
    result.layers.push_back(std::move(image));
    for (Layer& layer : result.layers) {
        layer = in_file_units(std::move(layer), origin_.scale);
    }
}

void ImageAnalysis::check(Result& result, Focuser& focuser, Progress& progress) {
    progress.begin("Measuring");
    const Stopwatch watch;
    const auto image = in_working_units(result.layer("image")).layer.raster;
    const Layer main = in_working_units(result.layers.front()).layer;
    targets_ = measure_targets(*image, search(), &progress);
    report_targets(result, settings_, targets_, origin_);
    add_sharpness(result, focuser.power_sums(*image));
    if (const auto entropy = result.metric("entropy"); entropy && result.headline.empty()) {
        result.headline = fmt::format("entropy {:.3f}", *entropy);
    }
    progress.throw_if_cancelled();
    add_radiometric_resolution(result, main);
    compare(result, *main.raster, progress);
    result.milliseconds.check = watch.milliseconds();
}

void ImageAnalysis::compare(Result& result, const Raster& main, Progress& progress) {
    auto reference = std::exchange(previous_, std::nullopt);
    if (settings_.text("compare") == "none") {
        return;
    }
    Amplitudes image = amplitudes_of(main.to_host(), main.shape(), origin_.scale);
    if (settings_.names_file("compare")) {
        add_similarity(result, image, read_amplitudes(settings_.text("compare"), progress));
        return;
    }
    if (reference) {
        add_similarity(result, image, *std::move(reference));
    } else {
        result.notes.emplace_back("there is no previous run yet; the next will be compared with this one");
    }
    previous_ = std::move(image);
}

TargetSearch ImageAnalysis::search() const {
    const auto chip = settings_.optional_integer("chip");
    TargetSearch search = origin_.search;
    search.most = settings_.integer("targets");
    search.chip = chip.value_or(usual_chip);
    search.largest_chip = chip.value_or(Chip::largest_side);
    return search;
}

/// A click on a view of the whole image misses by many pixels, so a listed target wins over its own side lobes.
TargetResponse ImageAnalysis::target_near(const Raster& image, Pixel click) const {
    constexpr int near = 8;
    const Pixel peak = brightest_in(image, {{click.row - near, click.column - near}, {2 * near + 1, 2 * near + 1}});
    const auto distance = [&](const TargetResponse& target) {
        return std::hypot(target.row - click.row, target.column - click.column);
    };
    const auto listed = std::ranges::min_element(targets_, {}, distance);
    const double reach = greater(3.0 * near, 0.025 * greater(image.shape().rows, image.shape().columns));
    if (listed != targets_.end() && distance(*listed) < reach &&
        image.values_at(std::span(&peak, 1)).front() < listed->power_db - (distance(*listed) < 2 * near ? 12 : 20)) {
        return *listed;
    }
    return measure_target(image, peak, search());
}

Inspection ImageAnalysis::inspect(const Result& result, const std::optional<Pick>& pick) const {
    const Layer image = in_working_units(result.layer("image")).layer;
    const Pixel click = place_on(image, pick).value_or(Place{image.statistics.peak}).start;
    return view_target(target_near(*image.raster, click), image, origin_);
}

} // namespace phasor::sar
