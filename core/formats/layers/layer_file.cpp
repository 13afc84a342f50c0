#include "core/formats/layers/layer_file.hpp"

#include <ostream>

namespace phasor {

std::size_t pixel_type(const Layer& layer) {
    return layer.planes ? float_pixels : layer.raster->crop({{}, {1, 1}}).index();
}

void for_each_band(const Layer& layer, const std::function<void(const Region&, HostPixels&)>& take) {
    const Shape shape = layer.raster->shape();
    const int step = divide_up(1 << 21, shape.columns);
    for (const Layer& plane : layer.planes ? std::span(*layer.planes) : std::span(&layer, 1)) {
        for (int row = 0; row < shape.rows; row += step) {
            const Region band{{row, 0}, {lesser(step, shape.rows - row), shape.columns}};
            HostPixels pixels = layer.planes ? plane.raster->read({band.shape, 1.0 * row}) : plane.raster->crop(band);
            take(band, pixels);
        }
    }
}

void write_pixels(std::ostream& file, const Layer& layer) {
    for_each_band(layer, [&](const Region&, const HostPixels& pixels) {
        const auto bytes = std::visit([](const auto& values) { return std::as_bytes(std::span(values)); }, pixels);
        file.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
    });
}

} // namespace phasor
