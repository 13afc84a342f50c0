#pragma once

#include "core/image/inspection.hpp"
#include "core/image/texture_bridge.hpp"
#include "widgets/figures/figure.hpp"
#include "widgets/painting.hpp"

#include <QWidget>

namespace phasor {

class GlCanvas;

/// A pixel, its position and its value, set wide apart.
QString read_out(const Layer& layer, Pixel pixel);

/// Shows a layer, to be dragged, zoomed, pointed at and clicked.
class ImageView final : public QWidget {
    Q_OBJECT

public:
    /// `bridge` may be null.
    ImageView(std::unique_ptr<TextureBridge> bridge, Painting painting);
    ~ImageView() override;

    /// A view that the user has zoomed stays on the same place.
    void set_layer(const Layer& layer);
    void set_limits(Range limits);
    void set_look(const QString& colour_map, Stretch stretch);
    void set_overlays(bool grid, bool outlines);
    void set_ceiling(float ceiling);
    /// A cross at its start, or a line if it has an end.
    void set_marker(const Place& place);
    /// Pans only if the point is out of view.
    void bring_into_view(ImagePoint point);
    void fit();
    void zoom_by(double factor);
    /// Shows the place that another view shows, at its scale.
    void follow(const ImageView& leader);
    void set_scale(const ColourScale& scale);
    /// Where the pointer is in another view.
    void set_echo(const std::optional<Pick>& echo);
    /// A few words in the corner, to tell it from another view.
    void set_tag(const QString& tag);

    [[nodiscard]] const Figure& figure() const { return figure_; }
    /// Null without OpenGL.
    [[nodiscard]] GlCanvas* canvas() const { return canvas_; }
    /// The statistics of the box drawn with Ctrl held; empty if there is none.
    [[nodiscard]] const QString& box_text() const { return box_text_; }
    /// How pixels reach the screen, in words.
    [[nodiscard]] QString display_path() const;

signals:
    /// The pixel, its position and its value; empty when the pointer leaves the image.
    void pointed(const QString& read_out);
    /// By a click, or by a drag with Shift held.
    void picked(const Place& place);
    /// By the right button, as in DS9: sideways for the level, and up for more contrast.
    void limits_dragged(Range limits);
    void pointer_moved(const std::optional<Pick>& place);
    void panned();
    void scale_changed();
    void display_path_changed();
    /// New pixels, or new marks on the same ones, have reached the screen.
    void pixels_shown();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    void zoom_about(QPointF point, double factor);
    void look_at(const Figure& before, bool was_fitted);
    void view_moved();
    void confine();
    void redraw();
    void paint_overlay();
    void paint_marker(QPainter& painter, const Place& place) const;
    void paint_cursor_boxes(QPainter& painter, Pixel pixel) const;
    void paint_echo_and_tag(QPainter& painter) const;
    void report_pointer();
    void measure_box();
    void paint_box(QPainter& painter, const Region& box) const;
    void drag_contrast(QPointF shift);

    Figure figure_;
    GlCanvas* canvas_ = nullptr;
    QWidget* overlay_ = nullptr;
    bool fitted_ = true;
    bool has_new_marks_ = false; ///< in place of others, on the same pixels
    std::optional<Place> marker_;
    std::optional<Pick> echo_;
    QString tag_;
    std::optional<QPointF> pointer_;
    std::optional<QPointF> pressed_at_;
    bool dragging_ = false;
    bool drawing_ = false;
    Range limits_at_press_;
    std::optional<Pixel> box_corner_; ///< while a box is being drawn
    std::optional<Region> box_;
    QString box_text_;

    // For painting without OpenGL.
    std::vector<float> cells_;
    Excerpt cells_excerpt_;
};

} // namespace phasor
