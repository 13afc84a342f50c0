#include "widgets/compare_pane.hpp"

#include "widgets/image_view.hpp"
#include "widgets/theme.hpp"

#include <QComboBox>
#include <QGridLayout>
#include <QLabel>
#include <QToolButton>

namespace phasor {

ComparePane::ComparePane(ImageView* main, std::function<ImageView*()> make_view)
    : main_(main), make_view_(std::move(make_view)), views_(new QGridLayout), bar_(new QWidget), modes_(new QComboBox),
      caption_(plain_label()) {
    modes_->setObjectName("compare-mode");
    for (const auto& [name, key] :
         {std::pair{"Side by side", Qt::Key_S}, {"Blink", Qt::Key_B}, {"Difference", Qt::Key_D}}) {
        bar_->addAction(name, key, this, [this, index = modes_->count()] { modes_->setCurrentIndex(index); });
        modes_->addItem(name);
    }
    modes_->setToolTip("Keys: S, B and D");
    caption_->setObjectName("comparison");
    caption_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    caption_->setFixedHeight(2 * fontMetrics().lineSpacing() + 2);
    caption_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* close = new QToolButton;
    close->setText("×");
    close->setToolTip("Stop comparing");
    close->setAutoRaise(true);

    auto* row = new QHBoxLayout(bar_);
    row->setContentsMargins(12, 0, 10, 4);
    row->setSpacing(12);
    row->addWidget(modes_);
    row->addWidget(caption_, 1);
    row->addWidget(close);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addLayout(views_, 1);
    views_->addWidget(main_, 0, 0);
    column->addWidget(bar_);
    bar_->hide();

    connect(close, &QToolButton::clicked, this, &ComparePane::closed);
    connect(modes_, &QComboBox::currentIndexChanged, this, &ComparePane::arrange);
    connect(&blink_, &QTimer::timeout, this, [this] { second_->setVisible(second_->isHidden()); });
}

ComparePane::Mode ComparePane::mode() const {
    return static_cast<Mode>(modes_->currentIndex());
}

bool ComparePane::shows_difference() const {
    return counterpart_ && counterpart_->difference.layer.raster && mode() == Mode::difference;
}

const Figure& ComparePane::figure_shown() const {
    return (shows_difference() ? second_ : main_)->figure();
}

void ComparePane::show_counterpart(std::optional<Counterpart> counterpart) {
    counterpart_ = std::move(counterpart);
    bar_->setVisible(counterpart_.has_value());
    if (counterpart_) {
        caption_->setText(counterpart_->caption + "\n" + QString::fromStdString(counterpart_->difference.summary));
    }
    if (!counterpart_ || !counterpart_->layer.raster) {
        blink_.stop();
        delete std::exchange(second_, nullptr); // and with it the pixels that it holds
        views_->setColumnStretch(1, 0);
        main_->set_tag({});
        main_->set_echo({});
    } else if (second_ == nullptr) {
        second_ = make_view_();
        link_views();
    }
    arrange();
}

void ComparePane::link_views() {
    second_->setAutoFillBackground(true);
    for (const auto& [from, to] : {std::pair{main_, second_}, {second_, main_}}) {
        connect(from, &ImageView::panned, second_, [leader = from, follower = to] { follower->follow(*leader); });
        connect(from, &ImageView::pointer_moved, second_, [this, other = to](const std::optional<Pick>& place) {
            other->set_echo(place);
            report_pointer(place);
        });
    }
    connect(main_, &ImageView::scale_changed, second_, [this] {
        if (!shows_difference()) {
            second_->set_scale(main_->figure().scale);
        }
    });
    connect(second_, &ImageView::limits_dragged, this, [this](Range limits) {
        shows_difference() ? second_->set_limits(limits) : emit main_->limits_dragged(limits);
    });
    connect(second_, &ImageView::picked, this,
            [this](const Place& place) { emit picked(pick_at(second_->figure().layer, place)); });
}

/// Except side by side, the second view lies over the main one.
void ComparePane::arrange() {
    if (second_ == nullptr || !counterpart_) {
        return;
    }
    const bool blinks = mode() == Mode::blink;
    const bool beside = !blinks && !shows_difference();
    const QSignalBlocker quiet(second_);
    views_->removeWidget(second_);
    views_->addWidget(second_, 0, beside ? 1 : 0);
    views_->setColumnStretch(0, 1);
    views_->setColumnStretch(1, beside ? 1 : 0);
    second_->raise();
    second_->show();
    second_->setAttribute(Qt::WA_TransparentForMouseEvents, blinks);
    views_->activate();
    if (!blinks) {
        blink_.stop();
    } else if (!blink_.isActive()) {
        blink_.start(std::chrono::milliseconds(500));
    }

    const Layer& layer = shows_difference() ? counterpart_->difference.layer : counterpart_->layer;
    ColourScale scale = main_->figure().scale;
    if (shows_difference()) {
        scale = {};
        scale.set_look(colour_map_for(layer), Stretch::linear);
        scale.limits = central_limits(layer, default_share);
    }
    second_->set_layer(layer);
    second_->set_scale(scale);
    second_->follow(*main_);
    second_->set_tag(shows_difference() ? "this run minus " + counterpart_->name : counterpart_->name);
    main_->set_tag("this run");
}

void ComparePane::report_pointer(const std::optional<Pick>& place) {
    QStringList parts;
    for (const ImageView* view : {main_, second_}) {
        if (const auto there = place_on(view->figure().layer, place)) {
            parts.push_back(read_out(view->figure().layer, there->start));
        }
    }
    if (parts.size() == 2 && counterpart_) {
        parts.back() =
            (shows_difference() ? "difference" : counterpart_->name) + ": " + parts.back().section("      ", -1);
    }
    emit pointed(parts.join("      "));
}

} // namespace phasor
