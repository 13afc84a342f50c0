#pragma once

#include <QTimer>
#include <QWidget>

class QSlider;
class QToolButton;

namespace phasor {

/// A play button and a slider, for a layer that holds an order.
class Playback final : public QWidget {
    Q_OBJECT

public:
    Playback();

    /// Keeps its place if it has so many already, and else goes to `start`.
    void set_frames(int count, int start);
    [[nodiscard]] int frame() const;
    /// From 0 to 1.
    [[nodiscard]] double share() const;

signals:
    void moved();

private:
    QToolButton* play_;
    QSlider* position_;
    QTimer clock_;
};

} // namespace phasor
