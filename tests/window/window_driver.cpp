#include "tests/window/window_driver.hpp"

#include "widgets/banner.hpp"

#include <QComboBox>
#include <QLineEdit>
#include <QSlider>
#include <QTest>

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
