#include "core/sar/engine/looks.hpp"

#include "core/base/error.hpp"

#include <fmt/format.h>

namespace phasor::sar {

Shape looks_from(const Settings& settings, Shape image) {
    const int both = settings.optional_integer("looks").value_or(1);
    const auto [rows, columns] = settings.pair("looks").value_or(Pixel{both, both});
    if (rows > image.rows || columns > image.columns) {
        throw UsageError(fmt::format("looks: the image allows at most {},{}", image.rows, image.columns));
    }
    return {rows, columns};
}

Layer multilook_layer(const Layer& image, Shape looks) {
    auto frame = std::get<PlainFrame>(image.frame);
    for (const auto& [axis, count] : {std::pair{&frame.x, looks.columns}, {&frame.y, looks.rows}}) {
        axis->first = axis->at((count - 1) / 2.0);
        axis->step *= count;
    }
    if (frame.map) {
        for (const auto& [term, count] :
             {std::pair{1, looks.columns}, {2, looks.rows}, {4, looks.columns}, {5, looks.rows}}) {
            frame.map->transform[term] *= count;
        }
    }
    Layer layer{.name = "multilook", .title = "Multilook", .unit = "dB", .frame = frame};
    for (const auto& [first, shape] : image.outlines) {
        layer.outlines.push_back({{first.row / looks.rows, first.column / looks.columns},
                                  {shape.rows / looks.rows, shape.columns / looks.columns}});
    }
    return layer;
}

} // namespace phasor::sar
