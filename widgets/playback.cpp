#include "widgets/playback.hpp"

#include <QHBoxLayout>
#include <QSlider>
#include <QToolButton>

namespace phasor {

Playback::Playback() : play_(new QToolButton), position_(new QSlider(Qt::Horizontal)) {
    setObjectName("playback");
    play_->setText("Play");
    play_->setCheckable(true);
    position_->setRange(0, 0);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->addWidget(play_);
    row->addWidget(position_, 1);

    connect(position_, &QSlider::valueChanged, this, &Playback::moved);
    connect(play_, &QToolButton::toggled, this, [this](bool playing) {
        play_->setText(playing ? "Pause" : "Play");
        if (playing) {
            position_->setValue(position_->value() % position_->maximum());
            clock_.start(std::clamp(6000 / position_->maximum(), 33, 400));
        } else {
            clock_.stop();
        }
    });
    connect(&clock_, &QTimer::timeout, this, [this] {
        position_->setValue(position_->value() + 1);
        play_->setChecked(position_->value() < position_->maximum() && isVisible());
    });
}

void Playback::set_frames(int count, int start) {
    if (const QSignalBlocker quiet(this); position_->maximum() != count - 1) {
        position_->setRange(0, count - 1);
        position_->setPageStep(std::max(count / 10, 1));
        position_->setValue(start);
    }
}

int Playback::frame() const {
    return position_->value();
}

double Playback::share() const {
    return 1.0 * position_->value() / position_->maximum();
}

} // namespace phasor
