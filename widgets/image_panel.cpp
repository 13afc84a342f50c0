#include "widgets/image_panel.hpp"

#include "core/base/error.hpp"
#include "widgets/histogram_plot.hpp"
#include "widgets/image_view.hpp"
#include "widgets/playback.hpp"
#include "widgets/result_plots.hpp"
#include "widgets/theme.hpp"

#include <QAction>
#include <QComboBox>
#include <QHBoxLayout>
#include <QLabel>
#include <QMenu>
#include <QTabBar>
#include <QToolButton>

#include <algorithm>

namespace phasor {
namespace {

Layer read_if_possible(const Layer& layer, Reading reading) {
    try {
        return layer.read_as(reading);
    } catch (const Error&) { // the device has failed, which the next run will report
        return layer;
    }
}

QComboBox* make_box(const char* name, const QStringList& items, const QString& tip) {
    auto* box = new QComboBox;
    box->setObjectName(name);
    box->addItems(items);
    box->setToolTip(tip);
    return box;
}

} // namespace

ImagePanel::ImagePanel(QWidget* pane, ImageView* view, HistogramPlot* histogram, CutPlot* cuts, const QString& hint)
    : view_(view), histogram_(histogram), cuts_(cuts), tabs_(new QTabBar),
      hint_(plain_label(hint.isEmpty() ? "Click to move the cuts, or Shift-drag a line" : hint, "quiet")),
      playback_(new Playback),
      reading_(make_box("reading", {"dB", "amplitude", "phase"}, "What is shown of a complex layer")),
      clip_(make_box("clip", {}, "The share of pixels between the colour scale's limits")),
      stretch_(make_box("stretch", stretch_names(), "Stretch")),
      colours_(make_box("colour-map", QStringList{"auto"} + colour_map_names(), "Colour map")) {
    usual_hint_ = hint_->text();
    add_view_actions();
    tabs_->setDrawBase(false);
    tabs_->setExpanding(false);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(tabs_);
    column->addWidget(make_controls());
    column->addWidget(pane, 1);

    connect(tabs_, &QTabBar::currentChanged, this, [this] {
        reset_limits();
        show_chosen_layer();
        if (!layers_.at(tabs_->currentIndex()).raster) {
            emit layer_needed();
        }
    });
    connect(view_, &ImageView::picked, this,
            [this](const Place& place) { pick(pick_at(view_->figure().layer, place)); });
    connect(view_, &ImageView::limits_dragged, this, [this](Range limits) {
        clip_->setCurrentText("custom");
        view_->set_limits(limits);
        histogram_->show_values(view_->figure().layer, limits);
    });
    connect(histogram_, &HistogramPlot::limits_dragged, this, [this](Range limits) {
        clip_->setCurrentText("custom");
        view_->set_limits(limits);
    });
}

void ImagePanel::add_view_actions() {
    const auto add = [this](QAction* action, const QList<QKeySequence>& keys, auto slot) {
        action->setShortcuts(keys);
        addAction(action);
        connect(action, &QAction::triggered, this, slot);
    };
    add(new QAction("Fit image", this), {Qt::Key_F}, [this] { view_->fit(); });
    add(new QAction("Zoom in", this), {Qt::Key_Plus, Qt::Key_Equal}, [this] { view_->zoom_by(2); });
    add(new QAction("Zoom out", this), {Qt::Key_Minus}, [this] { view_->zoom_by(0.5); });
    add(new QAction("Cuts through the peak", this), {Qt::Key_P}, [this] {
        mark_.reset();
        place_cuts();
        emit picked({});
    });
    add(new QAction("Next layer", this), {Qt::Key_BracketRight},
        [this] { tabs_->setCurrentIndex(tabs_->currentIndex() + 1); });
    add(new QAction("Previous layer", this), {Qt::Key_BracketLeft},
        [this] { tabs_->setCurrentIndex(greater(tabs_->currentIndex() - 1, 0)); });
    auto* outlines = new QAction("Outlines and marks", this);
    auto* grid = new QAction("Coordinate grid", this);
    const auto apply_overlays = [this, grid, outlines] {
        view_->set_overlays(grid->isChecked(), outlines->isChecked());
    };
    grid->setCheckable(true);
    outlines->setCheckable(true);
    outlines->setChecked(true);
    add(grid, {Qt::Key_G}, apply_overlays);
    add(outlines, {Qt::Key_O}, apply_overlays);
}

QWidget* ImagePanel::make_controls() {
    for (const double share : {0.99, 0.995, default_share, 0.9999, 1.0}) {
        clip_->addItem(QString::number(100 * share) + "%", share);
    }
    clip_->addItem("custom");
    clip_->setCurrentIndex(clip_->findData(default_share));
    connect(clip_, &QComboBox::activated, this, &ImagePanel::apply_limits);

    connect(reading_, &QComboBox::currentIndexChanged, this, [this] {
        source_.reset();
        reset_limits();
        show_chosen_layer();
    });
    for (QComboBox* box : {stretch_, colours_}) {
        connect(box, &QComboBox::currentIndexChanged, this, &ImagePanel::apply_look);
    }
    connect(playback_, &Playback::moved, this, [this] {
        view_->figure().layer.planes ? show_plane() : apply_look();
        emit layer_shown();
    });
    reading_->hide();
    playback_->hide();
    hint_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);

    auto* menu = new QToolButton;
    menu->setText("View");
    menu->setPopupMode(QToolButton::InstantPopup);
    menu->setMenu(new QMenu(menu));
    menu->menu()->addActions(actions());
    auto* controls = new QWidget;
    auto* row = new QHBoxLayout(controls);
    row->setContentsMargins(12, 2, 10, 2);
    row->addWidget(hint_, 1);
    row->addWidget(playback_, 1);
    for (QWidget* control : std::initializer_list<QWidget*>{reading_, clip_, stretch_, colours_, menu}) {
        row->addWidget(control);
    }
    return controls;
}

/// The user's choice stays if the new run has that layer, unless it was merely the first.
void ImagePanel::set_tabs(const std::vector<Layer>& layers) {
    const QSignalBlocker quiet(tabs_);
    if (!std::ranges::equal(layers, layers_, {}, &Layer::name, &Layer::name)) {
        const auto chosen =
            tabs_->currentIndex() > 0 ? std::ranges::find(layers, wanted_layer(), &Layer::name) : layers.end();
        while (tabs_->count() > 0) {
            tabs_->removeTab(0);
        }
        for (const Layer& layer : layers) {
            tabs_->addTab(QString::fromStdString(layer.title));
        }
        tabs_->setCurrentIndex(chosen == layers.end() ? 0 : static_cast<int>(chosen - layers.begin()));
    }
    layers_ = layers;
}

void ImagePanel::reset_limits() {
    clip_->setCurrentIndex(clip_->currentData().isValid() ? clip_->currentIndex() : clip_->findData(default_share));
}

void ImagePanel::show_layers(const std::vector<Layer>& layers, bool is_new_input) {
    set_tabs(layers);
    if (is_new_input) {
        clip_->setCurrentIndex(clip_->findData(default_share));
        mark_.reset();
        view_->fit();
    }
    if (const auto wanted = std::ranges::find(layers_, preferred_, &Layer::name); wanted != layers_.end()) {
        preferred_.clear();
        tabs_->setCurrentIndex(static_cast<int>(wanted - layers_.begin()));
    }
    show_chosen_layer();
}

std::string ImagePanel::wanted_layer() const {
    return layers_.empty() ? std::string() : layers_.at(tabs_->currentIndex()).name;
}

Reading ImagePanel::reading() const {
    return static_cast<Reading>(reading_->currentIndex());
}

void ImagePanel::set_reference(const Layer& layer) {
    reference_ = layer;
    place_cuts();
}

void ImagePanel::show_tab_of_layer_shown() {
    const auto shown = std::ranges::find(layers_, view_->figure().layer.name, &Layer::name);
    if (shown != layers_.end()) {
        tabs_->setCurrentIndex(static_cast<int>(shown - layers_.begin()));
    }
}

void ImagePanel::pick(const Pick& pick) {
    mark(pick);
    if (const auto point = carried(pick.start, pick.frame, view_->figure().layer.frame); point && !pick.end) {
        view_->bring_into_view(*point);
    }
    emit picked(pick);
}

void ImagePanel::mark(const Pick& pick) {
    mark_ = pick;
    place_cuts();
}

void ImagePanel::show_chosen_layer() {
    const Layer& layer = layers_.at(tabs_->currentIndex());
    if (!layer.raster) {
        return;
    }
    if (layer.planes) {
        playback_->set_frames(static_cast<int>(layer.planes->size()), 0);
    } else if (constexpr int steps = 300; layer.look == Look::sequence) {
        playback_->set_frames(steps + 1, steps);
    }
    if (source_.lock() == layer.raster && view_->figure().layer.name == layer.name) { // the check has added to it
        Layer shown = view_->figure().layer;
        shown.overlay = layer.overlay;
        shown.header = layer.header;
        view_->set_layer(shown);
    } else {
        source_ = layer.raster;
        view_->set_layer(read_if_possible(layer, reading()));
        reading_->setVisible(layer.raster->is_complex());
        playback_->setVisible(layer.look == Look::sequence || layer.planes);
        hint_->setVisible(layer.look != Look::sequence);
        hint_->setText(usual_hint_);
        apply_look();
        apply_limits();
        layer.planes ? show_plane() : place_cuts();
        emit layer_shown();
    }
}

/// The limits stay, so that planes can be compared.
void ImagePanel::show_plane() {
    const auto planes = view_->figure().layer.planes;
    Layer plane = planes->at(playback_->frame());
    plane.planes = planes;
    view_->set_layer(plane);
    hint_->setText(QString::fromStdString(plane.title));
    histogram_->show_values(plane, view_->figure().scale.limits);
    place_cuts();
}

void ImagePanel::apply_limits() {
    const Figure& figure = view_->figure();
    if (figure.layer.raster) {
        const QVariant share = clip_->currentData();
        view_->set_limits(share.isValid() ? central_limits(figure.layer, share.toDouble()) : figure.scale.limits);
        histogram_->show_values(figure.layer, figure.scale.limits);
    }
}

void ImagePanel::apply_look() {
    const Layer& layer = view_->figure().layer;
    const QString map = colours_->currentIndex() == 0 ? colour_map_for(layer) : colours_->currentText();
    if (const QString look = map + stretch_->currentText(); std::exchange(look_, look) != look) {
        view_->set_look(map, static_cast<Stretch>(stretch_->currentIndex()));
    }
    view_->set_ceiling(layer.look == Look::sequence ? static_cast<float>(playback_->share() * layer.statistics.maximum)
                                                    : HUGE_VALF);
}

void ImagePanel::place_cuts() {
    if (const Layer& layer = view_->figure().layer; layer.raster) {
        const Place place = place_on(layer, mark_).value_or(Place{layer.statistics.peak});
        const Layer* reference = reference_.raster && reference_.name == layer.name ? &reference_ : nullptr;
        view_->set_marker(place);
        if (place.end) {
            cuts_->show_profile(layer, reference, place.start, *place.end);
        } else {
            cuts_->show_cuts(layer, reference, place.start);
        }
    }
}

} // namespace phasor
