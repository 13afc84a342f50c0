#pragma once

#include "core/image/inspection.hpp"

#include <QWidget>

class QComboBox;
class QLabel;
class QTabBar;

namespace phasor {

class CutPlot;
class HistogramPlot;
class ImageView;
class Playback;

/// An image view under its controls: layer, limits, stretch, colour map and overlays. It keeps the histogram and the
/// cuts in step with the view. None of this runs an engine.
class ImagePanel final : public QWidget {
    Q_OBJECT

public:
    /// Takes `pane`, which holds `view`, as its child. The plots are placed elsewhere. `hint` says what a click does.
    ImagePanel(QWidget* pane, ImageView* view, HistogramPlot* histogram, CutPlot* cuts, const QString& hint);

    /// With `is_new_input`, the view, the limits and the cuts start afresh.
    void show_layers(const std::vector<Layer>& layers, bool is_new_input);
    /// The layer whose tab is chosen; empty before the first result.
    [[nodiscard]] std::string wanted_layer() const;
    [[nodiscard]] Reading reading() const;
    /// Its cuts are drawn beside those of the layer shown. It may have no raster.
    void set_reference(const Layer& layer);
    /// From the next run that has it.
    void prefer_layer(const std::string& name) { preferred_ = name; }
    /// For when the chosen layer will not come.
    void show_tab_of_layer_shown();

    /// As if the user had clicked there; the view follows if it must.
    void pick(const Pick& pick);
    /// Moves the mark and the cuts only.
    void mark(const Pick& pick);

signals:
    void layer_shown();
    /// The chosen layer has no pixels yet.
    void layer_needed();
    /// Empty for a return to the peak.
    void picked(const std::optional<Pick>& pick);

private:
    QWidget* make_controls();
    void add_view_actions();
    void set_tabs(const std::vector<Layer>& layers);
    void reset_limits();
    void show_chosen_layer();
    void show_plane();
    void apply_limits();
    void apply_look();
    void place_cuts();

    ImageView* view_;
    HistogramPlot* histogram_;
    CutPlot* cuts_;
    QTabBar* tabs_;
    QLabel* hint_;
    Playback* playback_;
    QComboBox* reading_;
    QComboBox* clip_;
    QComboBox* stretch_;
    QComboBox* colours_;

    std::vector<Layer> layers_;
    Layer reference_;
    QString usual_hint_;
    std::string preferred_;
    std::weak_ptr<const Raster> source_; ///< of the layer shown, before its reading was chosen
    QString look_;                       ///< what the view's colours were last made from
    std::optional<Pick> mark_;           ///< empty while the cuts follow the peak
};

} // namespace phasor
