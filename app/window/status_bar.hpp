#pragma once

#include "core/base/progress.hpp"

#include <QStatusBar>

class QLabel;
class QProgressBar;
class QToolButton;

namespace phasor {

/// The cursor's read-out on the left; progress, the device and the display path on the right.
class StatusBar final : public QStatusBar {
public:
    explicit StatusBar(QAction* cancel);

    void show_read_out(const QString& text);
    void show_device(const QString& text);
    void show_display_path(const QString& text);
    /// Null when nothing is running.
    void show_progress(const Progress* progress);

private:
    QLabel* read_out_;
    QLabel* activity_;
    QProgressBar* bar_;
    QToolButton* cancel_;
    QLabel* device_;
    QLabel* display_path_;
};

} // namespace phasor
