#include "app/window/status_bar.hpp"

#include "widgets/theme.hpp"

#include <QLabel>
#include <QProgressBar>
#include <QToolButton>

namespace phasor {

StatusBar::StatusBar(QAction* cancel)
    : read_out_(plain_label()), activity_(plain_label()), bar_(new QProgressBar), cancel_(new QToolButton),
      device_(plain_label({}, "quiet")), display_path_(plain_label({}, "quiet")) {
    read_out_->setObjectName("read-out");
    read_out_->setMinimumWidth(1);
    bar_->setTextVisible(false);
    bar_->setFixedWidth(120);
    cancel_->setDefaultAction(cancel);
    setSizeGripEnabled(false);
    setMinimumHeight(cancel_->sizeHint().height() + 6);
    addWidget(read_out_, 1);
    for (QWidget* part : std::initializer_list<QWidget*>{activity_, bar_, cancel_, device_, display_path_}) {
        addPermanentWidget(part);
    }
    show_progress(nullptr);
}

void StatusBar::show_read_out(const QString& text) {
    read_out_->setText(text);
}

void StatusBar::show_device(const QString& text) {
    device_->setText(text);
}

void StatusBar::show_display_path(const QString& text) {
    display_path_->setText("Display: " + text);
}

void StatusBar::show_progress(const Progress* progress) {
    for (QWidget* part : std::initializer_list<QWidget*>{activity_, bar_, cancel_}) {
        part->setVisible(progress != nullptr);
    }
    if (progress != nullptr) {
        activity_->setText(progress->activity());
        bar_->setValue(qRound(100 * progress->fraction()));
    }
}

} // namespace phasor
