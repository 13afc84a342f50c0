#include "widgets/image_panel.hpp"

#include "widgets/histogram_plot.hpp"
#include "widgets/image_view.hpp"
#include "widgets/result_plots.hpp"

#include <QAction>
#include <QComboBox>
#include <QHBoxLayout>
#include <QMenu>
#include <QTabBar>
#include <QToolButton>

#include <algorithm>

namespace phasor {
namespace {

QComboBox* make_box(const char* name, const QStringList& items, const QString& tip) {
    auto* box = new QComboBox;
    box->setObjectName(name);
    box->addItems(items);
    box->setToolTip(tip);
    return box;
}

} // namespace

ImagePanel::ImagePanel(ImageView* view, HistogramPlot* histogram, CutPlot* cuts)
    : view_(view), histogram_(histogram), cuts_(cuts), tabs_(new QTabBar),
      clip_(make_box("clip", {}, "The share of pixels between the colour scale's limits")),
      outlines_(new QAction("Facet outlines", this)) {
    add_view_actions();
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(2);
    column->addWidget(make_controls());
    column->addWidget(view_, 1);

    connect(tabs_, &QTabBar::currentChanged, this, [this] {
        clip_->setCurrentIndex(clip_->currentData().isValid() ? clip_->currentIndex() : clip_->findData(default_share));
        cut_position_.reset();
        show_chosen_layer();
        if (!layers_.at(tabs_->currentIndex()).raster) {
            emit layer_needed();
        }
    });
    connect(view_, &ImageView::clicked, this, [this](Pixel pixel) {
        cut_position_ = {ImagePoint{1.0 * pixel.column, 1.0 * pixel.row}, view_->figure().layer.frame};
        place_cuts();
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
        cut_position_.reset();
        place_cuts();
    });
    auto* grid = new QAction("Coordinate grid", this);
    const auto apply_overlays = [this, grid] { view_->set_overlays(grid->isChecked(), outlines_->isChecked()); };
    grid->setCheckable(true);
    outlines_->setCheckable(true);
    outlines_->setChecked(true);
    add(grid, {Qt::Key_G}, apply_overlays);
    add(outlines_, {Qt::Key_O}, apply_overlays);
}

QWidget* ImagePanel::make_controls() {
    for (const double share : {0.99, 0.995, default_share, 0.9999, 1.0}) {
        clip_->addItem(QString::number(100 * share) + "%", share);
    }
    clip_->addItem("custom");
    clip_->setCurrentIndex(clip_->findData(default_share));
    connect(clip_, &QComboBox::activated, this, &ImagePanel::apply_limits);

    QComboBox* stretch = make_box("stretch", stretch_names(), "Stretch");
    QComboBox* colours = make_box("colour-map", colour_map_names(), "Colour map");
    stretch->setCurrentIndex(static_cast<int>(view_->figure().scale.stretch()));
    for (QComboBox* box : {stretch, colours}) {
        connect(box, &QComboBox::currentIndexChanged, this,
                [=, this] { view_->set_look(colours->currentText(), static_cast<Stretch>(stretch->currentIndex())); });
    }

    auto* menu = new QToolButton;
    menu->setText("View");
    menu->setPopupMode(QToolButton::InstantPopup);
    menu->setMenu(new QMenu(menu));
    menu->menu()->addActions(actions());
    tabs_->setDrawBase(false);
    tabs_->setUsesScrollButtons(false);

    auto* controls = new QWidget;
    auto* row = new QHBoxLayout(controls);
    row->setContentsMargins(10, 4, 10, 2);
    row->addWidget(tabs_);
    row->addStretch();
    for (QWidget* control : std::initializer_list<QWidget*>{clip_, stretch, colours, menu}) {
        row->addWidget(control);
    }
    return controls;
}

void ImagePanel::show_layers(const std::vector<Layer>& layers, bool is_new_input) {
    layers_ = layers;
    const QSignalBlocker quiet(tabs_);
    for (int index = tabs_->count(); index < std::ssize(layers); ++index) {
        tabs_->addTab(QString::fromStdString(layers[index].title));
    }
    if (is_new_input) {
        clip_->setCurrentIndex(clip_->findData(default_share));
        cut_position_.reset();
        view_->fit();
    }
    show_chosen_layer();
}

std::string ImagePanel::wanted_layer() const {
    return layers_.empty() ? std::string() : layers_.at(tabs_->currentIndex()).name;
}

void ImagePanel::show_tab_of_layer_shown() {
    const auto shown = std::ranges::find(layers_, view_->figure().layer.name, &Layer::name);
    if (shown != layers_.end()) {
        tabs_->setCurrentIndex(static_cast<int>(shown - layers_.begin()));
    }
}

void ImagePanel::show_chosen_layer() {
    const Layer& layer = layers_.at(tabs_->currentIndex());
    if (layer.raster && layer.raster != view_->figure().layer.raster) {
        view_->set_layer(layer);
        apply_limits();
        place_cuts();
    }
}

void ImagePanel::apply_limits() {
    const Figure& figure = view_->figure();
    if (figure.layer.raster) {
        const QVariant share = clip_->currentData();
        view_->set_limits(share.isValid() ? central_limits(figure.layer, share.toDouble()) : figure.scale.limits);
        histogram_->show_values(figure.layer, figure.scale.limits);
    }
}

void ImagePanel::place_cuts() {
    const Layer& layer = view_->figure().layer;
    if (!layer.raster) {
        return;
    }
    Pixel pixel = layer.statistics.peak;
    const Shape shape = layer.raster->shape();
    const auto point = cut_position_ ? carried(cut_position_->first, cut_position_->second, layer.frame) : std::nullopt;
    if (point && QRectF(-0.5, -0.5, shape.columns - 0.001, shape.rows - 0.001).contains(point->x, point->y)) {
        pixel = {greater(qRound(point->y), 0), greater(qRound(point->x), 0)};
    }
    view_->set_marker(pixel);
    cuts_->show_cuts(layer, pixel);
}

} // namespace phasor
