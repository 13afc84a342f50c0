#include "widgets/playback.hpp"

#include <QHBoxLayout>
#include <QSlider>
#include <QToolButton>

namespace phasor {

Playback::Playback() : play_(new QToolButton), position_(new QSlider(Qt::Horizontal)) {
    constexpr int frames = 300;
    setObjectName("playback");
    play_->setText("Play");
    play_->setCheckable(true);
    position_->setRange(0, frames);
    position_->setValue(frames);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->addWidget(play_);
    row->addWidget(position_, 1);

    connect(position_, &QSlider::valueChanged, this, &Playback::moved);
    connect(play_, &QToolButton::toggled, this, [this](bool playing) {
        play_->setText(playing ? "Pause" : "Play");
        if (playing) {
            position_->setValue(position_->value() % frames);
            clock_.start(33);
        } else {
            clock_.stop();
        }
    });
    connect(&clock_, &QTimer::timeout, this, [this] {
        position_->setValue(position_->value() + 1);
        play_->setChecked(position_->value() < frames && isVisible());
    });
}

double Playback::share() const {
    return 1.0 * position_->value() / position_->maximum();
}

} // namespace phasor
