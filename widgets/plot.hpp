#pragma once

#include <QTimer>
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
    void show_legend() const;
    /// Replots a moment later, however often it is asked, so that a new image reaches the screen first.
    void redraw();
    void showEvent(QShowEvent* event) override;

private:
    QLabel* heading_;
    QCustomPlot* plot_;
    QTimer redraw_;
};

} // namespace phasor
