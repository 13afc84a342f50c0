#include "core/formats/georeference.hpp"
#include "core/image/host_arrays.hpp"
#include "core/sar/engine/input.hpp"
#include "core/sar/engine/looks.hpp"
#include "core/workbench/array_parameters.hpp"
#include "core/workbench/staged_input.hpp"

#include <fmt/format.h>

namespace phasor::sar {
namespace {

struct ImagePair {
    std::array<Layer, 2> images; ///< in working units
    std::array<InputScale, 2> scales;
    std::vector<std::string> notes;
};

WorkingLayer image_from_file(const Settings& settings, const std::string& path, std::vector<std::string>& notes,
                             Progress& progress) {
    const auto [array, scale] = normalised(read_complex(path, settings, progress));
    for (const std::string& note : array.notes) {
        notes.push_back(fmt::format("{}: {}", path, note));
    }
    Layer image{.unit = "dB", .frame = array.frame};
    image.fill(raster_of_block(array.pairs(), array.shape.columns, array.shape));
    return {std::move(image), scale};
}

/// `shape` is the one that the image has afterwards.
std::shared_ptr<const Raster> turned(const Raster& image, Alignment lie, Shape shape) {
    const Shape stored = image.shape();
    const auto pixels = std::get<std::vector<Complex<float>>>(image.to_host());
    Buffer<Complex<float>, Cpu> result(shape.size());
    Cpu::for_each(shape, [&](int row, int column) {
        const int y = lie.rows_reversed ? shape.rows - 1 - row : row;
        const int x = lie.columns_reversed ? shape.columns - 1 - column : column;
        result.data()[shape.index(row, column)] = pixels[lie.is_transposed ? stored.index(x, y) : stored.index(y, x)];
    });
    return host_raster(std::move(result), shape, Reading::decibels);
}

/// Pairs the pixels by their places on the map, whichever way each image stores its rows and columns.
void align_second(ImagePair& pair) {
    auto& [first, second] = pair.images;
    const Shape shape = first.raster->shape();
    const Shape stored = second.raster->shape();
    const Alignment lie = alignment(std::get<PlainFrame>(first.frame), std::get<PlainFrame>(second.frame), shape);
    if (stored != (lie.is_transposed ? Shape{shape.columns, shape.rows} : shape)) {
        throw Error(fmt::format("the images are {} x {} and {} x {}{}; they must be registered on one grid. If Phasor "
                                "focused them, give both runs the same doppler-centroid",
                                shape.rows, shape.columns, stored.rows, stored.columns,
                                lie.is_transposed ? ", with their axes exchanged on the map" : ""));
    }
    if (lie.lies_elsewhere) {
        pair.notes.emplace_back("the second image lies elsewhere on the map than the first, but was matched pixel for "
                                "pixel; they must be registered on one grid");
    }
    if (lie.is_turned()) {
        second.frame = first.frame;
        second.outlines.clear();
        second.overlay.reset();
        second.fill(turned(*second.raster, lie, shape));
    }
}

ImagePair load_pair(const Settings& settings, Progress& progress) {
    if (!settings.is_linked() && (settings.is_simulated() || !settings.names_file("second"))) {
        throw UsageError("an interferogram needs two focused images: a file with another as second, or two sources");
    }
    ImagePair loaded;
    auto& pair = loaded.images;
    for (std::size_t index = 0; index < 2; ++index) {
        WorkingLayer image =
            settings.is_linked()
                ? in_working_units(settings.feeds()[index].result->layer(settings.feeds()[index].layer))
                : image_from_file(settings, index == 0 ? settings.input() : settings.text("second"), loaded.notes,
                                  progress);
        pair[index] = std::move(image.layer);
        loaded.scales[index] = image.scale;
        pair[index].name = index == 0 ? "first" : "second";
        pair[index].title = index == 0 ? "First image" : "Second image";
        if (!pair[index].raster->is_complex()) {
            throw UsageError("an interferogram needs complex images, and the " + pair[index].name + " is real");
        }
    }
    align_second(loaded);
    return loaded;
}

/// Puts the interferogram in the files' units, if single precision can hold it in those.
void restore_units(Result& result, InputScale scale) {
    constexpr double widest_db = 600; // amplitudes of 1e-30 to 1e30
    Layer& products = result.layer("interferogram");
    if (scale.exponent == 0 || std::abs(products.statistics.maximum + scale.decibels()) <= widest_db) {
        products = in_file_units(std::move(products), scale);
    } else {
        result.notes.emplace_back(
            fmt::format("the interferogram is multiplied by 2^{} to fit single precision", -scale.exponent));
    }
}

class InterferogramEngine final : public Engine {
public:
    explicit InterferogramEngine(Factory<Focuser> make_focuser) : staged_(std::move(make_focuser)) {}

    Result run(const Settings& settings, Progress& progress) override {
        Result result{.parameters = settings.values()};
        staged_.prepare(
            settings, std::array<std::string_view, 2>{"Pair", array_group}, result, progress,
            [&] { return load_pair(settings, progress); },
            [](const Focuser& focuser, const ImagePair& pair) {
                constexpr double bytes_per_pixel = 32; // both images, and the results of a single look
                require_memory(focuser.is_host()
                                   ? 0
                                   : bytes_per_pixel * static_cast<double>(pair.images[0].raster->shape().size()),
                               focuser.free_bytes(), "interfering these images");
            },
            [](const ImagePair& pair) { return 4.0 * static_cast<double>(pair.images[0].raster->shape().size()); });
        const auto& [first, second] = staged_.input().images;
        result.add_notes(staged_.input().notes);
        const Shape shape = first.raster->shape();
        const Shape looks = looks_from(settings, shape);

        StageTimer timer;
        const Fringes fringes = staged_.processor().interfere(*first.raster, *second.raster, looks);
        timer.finish("interfere");
        result.take_times(timer);

        const auto add = [&, coarse = multilook_layer(first, looks)](Layer layer,
                                                                     const std::shared_ptr<const Raster>& pixels) {
            layer.frame = coarse.frame;
            result.layers.emplace_back(std::move(layer)).fill(pixels);
        };
        add({.name = "phase", .title = "Phase", .unit = "rad", .look = Look::angles}, fringes.phase);
        add({.name = "coherence", .title = "Coherence"}, fringes.coherence);
        add({.name = "interferogram", .title = "Interferogram", .unit = "dB"}, fringes.products);
        const auto [first_scale, second_scale] = staged_.input().scales;
        restore_units(result, {first_scale.exponent + second_scale.exponent});
        result.layers.insert(result.layers.end(),
                             {in_file_units(first, first_scale), in_file_units(second, second_scale)});
        result.main_layer = "interferogram";

        const Statistics& coherence = result.layer("coherence").statistics;
        const double mean = coherence.sum / greater(static_cast<double>(coherence.count - coherence.zeros), 1.0);
        result.metrics = {{"mean_coherence", "Mean coherence", mean, fmt::format("{:.3f}", mean), true},
                          count_metric("looks", "Looks", looks.size())};
        result.headline = "coherence " + result.metrics.front().text;
        result.input_summary = fmt::format("two images of {} x {}", shape.rows, shape.columns);
        result.plan_summary = fmt::format("{} x {} looks", looks.rows, looks.columns);
        if (mean < 1.2 / std::sqrt(greater(looks.rows, 3) * greater(looks.columns, 3))) {
            result.notes.emplace_back("the coherence is about that of noise; the images may not be registered");
        }
        return result;
    }

    void fill_layer(Result& /*result*/, std::string_view /*name*/, Progress& /*progress*/) override {}
    void check(Result& /*result*/, Progress& /*progress*/) override {}

private:
    StagedInput<ImagePair, Focuser> staged_;
};

} // namespace

std::unique_ptr<Engine> make_interferogram_engine(Factory<Focuser> make_focuser) {
    return std::make_unique<InterferogramEngine>(std::move(make_focuser));
}

} // namespace phasor::sar
