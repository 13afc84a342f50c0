#include "core/unwrap/input.hpp"

#include "core/base/result.hpp"
#include "core/formats/array_repairs.hpp"
#include "core/formats/files.hpp"
#include "core/unwrap/simulator.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace phasor::unwrap {
namespace {

std::span<float> numbers_of(HostArray& array) {
    return {array.numbers.data(), array.numbers.size()};
}

/// A real array of `value(pixel)`, in the same frame.
template <class Function>
HostArray from_complex(const HostArray& complex, Function value) {
    HostArray real(complex.shape, false);
    real.frame = complex.frame;
    Cpu::for_each_index(real.shape.size(),
                        [&](std::size_t index) { real.numbers.data()[index] = value(complex.pairs()[index]); });
    return real;
}

HostArray read_phase(const Settings& settings, Progress& progress) {
    HostArray phase = read_array(settings.input(), array_selection(settings), {}, progress);
    if (phase.is_complex) {
        return from_complex(phase, [](Complex<float> z) {
            return z.is_zero() || !std::isfinite(z.re) || !std::isfinite(z.im) ? no_value : std::atan2(z.im, z.re);
        });
    }
    const std::string& unit = settings.text("phase-unit");
    const auto scale = static_cast<float>(unit == "degrees" ? degree : unit == "cycles" ? 2 * pi : 1);
    const auto blank = static_cast<float>(settings.optional_number("no-data").value_or(NAN));
    if (std::isnan(blank)) {
        blank_zero_margins(phase, 0.3F / scale);
    }
    float largest = 0;
    for (float& value : numbers_of(phase)) {
        value = std::isfinite(value) && value != blank ? value : no_value;
        largest = greater(largest, std::abs(value));
        value *= scale;
    }
    if (largest * scale > 2.01 * pi) {
        const bool fits_degrees = unit == "radians" && largest <= 360.5;
        throw Error(fmt::format(
            "{}: the phase reaches {:.6g} {}, which is more than a cycle. {}", settings.input(), largest, unit,
            fits_degrees ? "If it is in degrees, set phase-unit to degrees; otherwise it is not wrapped"
                         : "It is not a wrapped phase, or needs no-data set"));
    }
    return phase;
}

/// Beside a headerless phase, a file of no known extension is headerless too: bytes or floats, as its size says.
HostArray read_companion(const Settings& settings, const std::string& name, Shape shape, Progress& progress) {
    const std::filesystem::path path = settings.text(name);
    require_readable(path);
    ArraySelection selection{.variable = settings.optional_text(name + "-variable"),
                             .band = name == "mask" ? 1 : settings.optional_integer(name + "-band"),
                             .prefix = name + "-"};
    const ArraySelection of_phase = array_selection(settings);
    const std::array described{".npy", ".mat", ".tif", ".tiff", ".png", ".bmp", ".ras", ".vrt", ".img"};
    if (of_phase.raw_type && std::ranges::count(described, extension_of(path)) == 0) {
        selection = of_phase;
        const std::size_t bytes = std::filesystem::file_size(path);
        selection.header_bytes = bytes == shape.size() || bytes == 4 * shape.size() ? 0 : selection.header_bytes;
        selection.raw_type = bytes == shape.size() + selection.header_bytes ? "uint8" : "float32";
    }
    HostArray array = read_array(path, selection, {}, progress);
    if (array.shape != shape) {
        throw Error(fmt::format("the {} is {} x {}, but the phase is {} x {}; they must have one shape", name,
                                array.shape.rows, array.shape.columns, shape.rows, shape.columns));
    }
    return array.is_complex ? from_complex(array, [](Complex<float> z) { return std::sqrt(z.norm()); })
                            : std::move(array);
}

HostArray read_coherence(const Settings& settings, Shape shape, Progress& progress) {
    HostArray coherence = read_companion(settings, "coherence", shape, progress);
    for (float& value : numbers_of(coherence)) {
        if (value < 0 || value > 1.05F) { // estimators overshoot a little
            throw Error(fmt::format("{}: a coherence lies between 0 and 1, but this holds {:.4g}",
                                    settings.text("coherence"), value));
        }
        value = std::isnan(value) ? 0 : lesser(value, 1.0F);
    }
    return coherence;
}

/// With the coherence that its source has, if any.
Interferogram linked_phase(const Feed& feed) {
    const Layer& phase = feed.result->layer(feed.layer);
    if (phase.look != Look::angles) {
        throw UsageError(fmt::format("a link must bring a wrapped phase, and the layer {} is none", feed.layer));
    }
    Interferogram input{.phase = HostArray(phase), .looks = feed.result->metric("looks").value_or(usual_looks)};
    if (feed.result->has_layer("coherence") && feed.result->layer("coherence").raster) {
        input.coherence.emplace(feed.result->layer("coherence"));
    }
    return input;
}

} // namespace

Interferogram load_interferogram(const Settings& settings, Progress& progress) {
    Interferogram input = settings.is_simulated() ? simulate(settings, progress)
                          : settings.is_linked()  ? linked_phase(settings.feeds().front())
                                                  : Interferogram{read_phase(settings, progress)};
    const Shape shape = input.phase.shape;
    if ((shape.rows + 3.0) * (shape.columns + 1.0) > 0x1p31 - 1) {
        throw Error(fmt::format("the phase is {} x {}; the limit is two billion pixels", shape.rows, shape.columns));
    }
    if (settings.names_file("coherence")) {
        input.coherence = read_coherence(settings, shape, progress);
    } else if (settings.text("coherence") == "none") {
        input.coherence.reset();
    }
    if (settings.names_file("truth")) {
        input.truth = read_companion(settings, "truth", shape, progress);
    }
    if (settings.names_file("mask")) {
        input.phase.unlink();
        HostArray mask = read_companion(settings, "mask", shape, progress);
        std::ranges::transform(
            numbers_of(input.phase), numbers_of(mask), input.phase.numbers.data(),
            [](float phase, float keep) { return keep != 0 && !std::isnan(keep) ? phase : no_value; });
    }
    return input;
}

} // namespace phasor::unwrap
