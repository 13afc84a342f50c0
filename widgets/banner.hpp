#pragma once

#include <QFrame>

#include <functional>

class QBoxLayout;
class QLabel;
class QPushButton;

namespace phasor {

/// A strip for an error or for notes, which interrupts nothing.
class Banner final : public QFrame {
    Q_OBJECT

public:
    Banner();

    /// With `can_go_back`, it offers a return to the last settings that worked.
    void show_error(const QString& message, bool can_go_back);
    /// With none, the strip hides.
    void show_notes(const QStringList& notes);
    /// Adds a button, which stays until something else is shown.
    void offer(const QString& label, std::function<void()> action);
    /// Offers to go on with a run that was cancelled after its first picture.
    void show_stopped();
    [[nodiscard]] QString text() const;

signals:
    void back_wanted();
    void continue_wanted();

private:
    void withdraw_offers();

    QLabel* label_;
    QBoxLayout* offers_;
    QPushButton* back_;
    QPushButton* continue_;
};

} // namespace phasor
