#pragma once

#include "core/base/result.hpp"

#include <QWidget>

class QComboBox;
class QTabBar;

namespace phasor {

class CutPlot;
class HistogramPlot;
class ImageView;

/// An image view under its controls: layer, limits, stretch, colour map and overlays. It keeps the histogram and the
/// cuts in step with the view. None of this runs an engine.
class ImagePanel final : public QWidget {
    Q_OBJECT

public:
    /// Takes `view` as its child. The plots are placed elsewhere.
    ImagePanel(ImageView* view, HistogramPlot* histogram, CutPlot* cuts);

    /// With `is_new_input`, the view, the limits and the cuts start afresh.
    void show_layers(const std::vector<Layer>& layers, bool is_new_input);
    /// The layer whose tab is chosen; empty before the first result.
    [[nodiscard]] std::string wanted_layer() const;
    /// For when the chosen layer will not come.
    void show_tab_of_layer_shown();

signals:
    /// The chosen layer has no pixels yet.
    void layer_needed();

private:
    QWidget* make_controls();
    void add_view_actions();
    void show_chosen_layer();
    void apply_limits();
    void place_cuts();

    ImageView* view_;
    HistogramPlot* histogram_;
    CutPlot* cuts_;
    QTabBar* tabs_;
    QComboBox* clip_;
    QAction* outlines_;
    std::vector<Layer> layers_;
    std::optional<std::pair<ImagePoint, Frame>> cut_position_; ///< empty while the cuts follow the peak
};

} // namespace phasor
