#include "core/image/difference.hpp"

#include "core/base/units.hpp"

#include <fmt/format.h>

namespace phasor {
namespace {

/// To a tenth of a pixel, in two corners.
bool share_pixels(const Layer& a, const Layer& b) {
    const Shape shape = a.raster->shape();
    const auto stays = [&](ImagePoint corner) {
        const auto moved = carried(corner, a.frame, b.frame);
        return moved ? std::hypot(moved->x - corner.x, moved->y - corner.y) < 0.1 : !format_position(a.frame, corner);
    };
    return shape == b.raster->shape() && stays({}) && stays({shape.columns / 2.0, shape.rows / 2.0});
}

} // namespace

Difference difference(const Layer& layer, const Layer& reference, bool of_phase) {
    if (!share_pixels(layer, reference) || layer.raster->is_complex() != reference.raster->is_complex()) {
        return {.summary = "no difference: their pixels lie on different grids"};
    }
    const bool is_complex = layer.raster->is_complex();
    const bool are_angles = is_complex ? of_phase : layer.look == Look::angles;
    const Layer shown = layer.read_as(of_phase ? Reading::phase : Reading::amplitude);
    Difference found{{.name = "difference",
                      .title = "Difference",
                      .unit = shown.unit,
                      .frame = layer.frame,
                      .look = Look::differences}};
    found.layer.fill((are_angles ? shown.raster->read_as(Reading::phase) : shown.raster)->minus(*reference.raster));

    const Statistics& gaps = found.layer.statistics;
    const auto count = static_cast<double>(gaps.count);
    if (gaps.zeros == gaps.count) {
        found.relative = 0;
        found.summary = gaps.count > 0 ? "identical" : "they have no valid pixel in common";
        return found;
    }
    found.summary = fmt::format("difference: mean {:.2g}, RMS {:.3g}, {:.3g} to {:.3g} {}", gaps.sum / count,
                                gaps.rms(), gaps.minimum, gaps.maximum, shown.unit);
    if (!are_angles && shown.unit != "dB") {
        const Statistics& whole = reference.statistics;
        found.relative =
            gaps.rms() / (is_complex ? std::sqrt(whole.sum / static_cast<double>(whole.count)) : whole.rms());
        found.summary += "; relative " + format_quantity(found.relative, Dimension::none, 2);
    }
    return found;
}

} // namespace phasor
