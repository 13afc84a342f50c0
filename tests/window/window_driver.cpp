#include "tests/window/window_driver.hpp"

#include "widgets/banner.hpp"

#include <QApplication>
#include <QComboBox>
#include <QLineEdit>
#include <QMenu>
#include <QSlider>
#include <QTest>
#include <QToolButton>

namespace phasor::test {

WindowDriver::WindowDriver(Painting painting) : window(painting) {
    window.show();
    window.activateWindow();
    if (!QTest::qWaitForWindowActive(&window)) {
        throw std::runtime_error("the window did not appear");
    }
}

void WindowDriver::settle() {
    if (!QTest::qWaitFor([this] { return !window.is_busy(); }, 120'000)) {
        throw std::runtime_error("the window stayed busy");
    }
    // Plots follow the image after a moment, and Qt holds OpenGL frames back to the screen's rate.
    QTest::qWait(60);
    std::ignore = view().grab();
}

void WindowDriver::open(const QString& input) {
    window.files().open(input);
    settle();
}

void WindowDriver::type(const char* parameter, const QString& text) const {
    auto* field = part<QWidget>(parameter).findChild<QLineEdit*>();
    field->selectAll();
    QTest::keyClick(field, Qt::Key_Delete);
    QTest::keyClicks(field, text);
    QTest::keyClick(field, Qt::Key_Return);
}

void WindowDriver::choose(const char* box, const QString& text) const {
    auto& named = part<QWidget>(box);
    auto* list = named.inherits("QComboBox") ? static_cast<QComboBox*>(&named) : named.findChild<QComboBox*>();
    list->setCurrentIndex(list->findText(text, Qt::MatchStartsWith));
    emit list->activated(list->currentIndex());
}

void WindowDriver::press(Qt::Key key, Qt::KeyboardModifiers held) {
    window.activateWindow();
    std::ignore = QTest::qWaitForWindowActive(&window);
    QTest::keyClick(&window, key, held);
    settle();
}

void WindowDriver::use_menu(const QStringList& path) {
    const auto buttons = window.findChildren<QToolButton*>();
    QMenu* menu = (*std::ranges::find(buttons, path.front(), &QToolButton::text))->menu();
    for (const QString& text : path.mid(1)) {
        menu->popup(window.pos());
        const auto actions = menu->actions();
        const auto found =
            std::ranges::find_if(actions, [&](const QAction* one) { return one->text().startsWith(text); });
        if (found == actions.end()) {
            throw std::logic_error("the menu has no " + text.toStdString());
        }
        if ((*found)->menu() == nullptr) {
            QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(*found).center());
        } else {
            std::exchange(menu, (*found)->menu())->hide();
        }
    }
    settle();
}

void WindowDriver::answering(const std::string& path, const std::function<void()>& action) {
    QTimer user;
    QObject::connect(&user, &QTimer::timeout, &user, [&] {
        if (QWidget* dialog = QApplication::activeModalWidget()) {
            auto* field = dialog->findChild<QLineEdit*>();
            if (dialog->inherits("QFileDialog")) {
                field->setText(QString::fromStdString(path));
            }
            QTest::keyClick(field, Qt::Key_Return);
        }
    });
    user.start(50);
    action();
    settle();
}

void WindowDriver::click_image(ImagePoint point) {
    QTest::mouseClick(&view(), Qt::LeftButton, {}, view().figure().to_page(point).toPoint());
    settle();
}

void WindowDriver::illustrate(const QString& name) {
    if (const QString folder = qEnvironmentVariable("PHASOR_SCREENSHOTS"); !folder.isEmpty()) {
        QTest::qWait(100);
        window.grab().save(folder + "/" + name + ".png");
    }
}

QSlider& WindowDriver::slider(const char* parameter) const {
    return *part<QWidget>(parameter).findChild<QSlider*>();
}

const Result& WindowDriver::result() const {
    if (const auto& run = window.shown()) {
        return run->result;
    }
    throw std::logic_error("the window shows no run: " + banner());
}

std::string WindowDriver::banner() const {
    return part<Banner>().text().toStdString();
}

} // namespace phasor::test
