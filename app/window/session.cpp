#include "app/window/session.hpp"

#include "app/files/saved_work.hpp"
#include "app/window/file_actions.hpp"
#include "app/window/main_window.hpp"

#include <QDir>
#include <QSettings>
#include <QStatusBar>

namespace phasor {

Session::Session(MainWindow& window, const QString& folder)
    : window_(window), kept_(folder + "/running.toml"), lock_(folder + "/running.lock") {
    window.restoreGeometry(QSettings().value("geometry").toByteArray());
    QDir().mkpath(folder);
    lock_.setStaleLockTime(0);
    if (lock_.tryLock()) {
        delay_.setSingleShot(true);
        connect(&window, &MainWindow::run_shown, this, [this] { delay_.start(500); });
        connect(&delay_, &QTimer::timeout, this, &Session::keep_latest);
    }
}

Session::~Session() {
    QSettings().setValue("geometry", window_.saveGeometry());
    if (lock_.isLocked()) {
        QFile::remove(kept_);
    }
}

void Session::keep_latest() {
    try {
        if (const auto& run = window_.shown()) {
            save_recipe(kept_.toStdString(), run->recipe);
        }
    } catch (const std::exception& error) {
        window_.statusBar()->showMessage(QString("No recovery file: ") + error.what(), 5000);
    }
}

bool Session::recover() {
    if (!lock_.isLocked() || !QFile::exists(kept_)) {
        return false;
    }
    // Under another name, so that a run which kills the window is not opened a second time.
    const QString recovered = QFileInfo(kept_).path() + "/recovered.toml";
    QFile::remove(recovered);
    QFile::rename(kept_, recovered);
    window_.files().open(recovered);
    window_.statusBar()->showMessage("Phasor did not close properly. This is its last run.", 15000);
    return true;
}

} // namespace phasor
