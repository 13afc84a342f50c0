#pragma once

#include "core/workbench/result.hpp"
#include "widgets/figures/colour_scale.hpp"

#include <QRect>

namespace phasor {

/// A layer as it is shown: its colours, the part in view, and where that lies on the page.
struct Figure {
    Layer layer;
    ColourScale scale;
    bool shows_grid = false;
    bool shows_outlines = true;
    bool is_inset = false; ///< small, so with no colour bar

    QRect area;        ///< for the image; the axes and the colour bar lie around it
    ImagePoint centre; ///< at the middle of `area`
    double zoom = 1;   ///< page pixels per column, unless the image is stretched to fill the page

    /// Sets `area` to what the page leaves for the image.
    void lay_out(QSize page, const QFont& font);
    [[nodiscard]] double zoom_to_fit() const;
    void fit();
    /// Page pixels per column and per row; negative where row 0 is at the top. Axes of one unit have one scale. Where
    /// that has no meaning, or would leave a sliver, the image fills the page, and zooming first evens out its pixels.
    [[nodiscard]] QPointF pixel_size() const;

    [[nodiscard]] QPointF to_page(ImagePoint point) const;
    [[nodiscard]] ImagePoint to_image(QPointF point) const;
    [[nodiscard]] QRectF to_page(const Region& region) const;
    [[nodiscard]] std::optional<Pixel> pixel_at(QPointF point) const;
    /// The part of `area` that the image covers.
    [[nodiscard]] QRect frame() const;

    /// What to read for `area`, with one cell per device pixel and the bottom row first.
    [[nodiscard]] Excerpt excerpt(double device_pixel_ratio) const;
};

/// Raster::read for use while painting, where nothing may throw: after a device has failed, all cells are NaN.
std::vector<float> read_or_blank(const Raster& raster, const Excerpt& excerpt);

} // namespace phasor
