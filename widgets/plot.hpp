#pragma once

#include <QWidget>

class QCustomPlot;
class QLabel;

namespace phasor {

/// A QCustomPlot in the application's colours, under a heading.
class Plot : public QWidget {
    Q_OBJECT

public:
    explicit Plot(const QString& title);

    [[nodiscard]] QCustomPlot& plot() const { return *plot_; }

protected:
    void set_title(const QString& title);
    /// Replots once control returns to the event loop, however often it is asked.
    void redraw();

private:
    QLabel* heading_;
    QCustomPlot* plot_;
};

} // namespace phasor
