#pragma once

#include <QLockFile>
#include <QObject>
#include <QTimer>

namespace phasor {

class MainWindow;

/// Keeps a window's place and its latest run from one start to the next. Only the first window that is open does.
class Session final : public QObject {
public:
    /// `folder` holds the state.
    Session(MainWindow& window, const QString& folder);
    ~Session() override;

    /// Opens the latest run of a window that was killed. Returns false if there is none.
    bool recover();

private:
    void keep_latest();

    MainWindow& window_;
    QString kept_;
    QLockFile lock_;
    QTimer delay_;
};

} // namespace phasor
