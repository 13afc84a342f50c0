#include "widgets/banner.hpp"

#include "widgets/theme.hpp"

#include <QHBoxLayout>
#include <QLabel>
#include <QPushButton>
#include <QToolButton>

namespace phasor {

Banner::Banner()
    : label_(plain_label()), offers_(new QVBoxLayout), back_(new QPushButton("Go back")),
      continue_(new QPushButton("Continue")) {
    label_->setWordWrap(true);
    label_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label_->setMinimumWidth(1); // a long path must not widen the window
    back_->setToolTip("Return to the input and settings of the image shown");
    auto* close = new QToolButton;
    close->setText("×");
    close->setToolTip("Dismiss");
    close->setAutoRaise(true);

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(10, 4, 4, 4);
    row->addWidget(label_, 1);
    row->addLayout(offers_);
    row->addWidget(back_);
    row->addWidget(continue_);
    continue_->setObjectName("continue");
    connect(continue_, &QPushButton::clicked, this, &Banner::continue_wanted);
    row->addWidget(close);
    connect(back_, &QPushButton::clicked, this, &Banner::back_wanted);
    connect(close, &QToolButton::clicked, this, &Banner::hide);
    hide();
}

void Banner::show_error(const QString& message, bool can_go_back) {
    label_->setText(message);
    withdraw_offers();
    back_->setVisible(can_go_back);
    continue_->hide();
    set_style_property(*this, "role", "error");
    show();
}

void Banner::show_notes(const QStringList& notes) {
    label_->setText(notes.join('\n'));
    withdraw_offers();
    back_->hide();
    continue_->hide();
    set_style_property(*this, "role", "note");
    setVisible(!notes.isEmpty());
}

void Banner::offer(const QString& label, std::function<void()> action) {
    auto* button = new QPushButton(label);
    button->setObjectName("remedy");
    offers_->addWidget(button);
    // Queued, since the action may withdraw its own button.
    connect(button, &QPushButton::clicked, this, std::move(action), Qt::QueuedConnection);
}

void Banner::withdraw_offers() {
    qDeleteAll(findChildren<QPushButton*>("remedy"));
}

void Banner::show_stopped() {
    show_notes({"Stopped before the end."});
    continue_->show();
}

QString Banner::text() const {
    return isHidden() ? QString() : label_->text();
}

} // namespace phasor
