// How long the window takes around an engine's run. It needs a display; arguments name inputs.

#include "app/window/lesson_panel.hpp"
#include "tests/window/window_driver.hpp"
#include "widgets/gl_canvas.hpp"
#include "widgets/theme.hpp"

#include <QApplication>
#include <QDir>
#include <QPushButton>
#include <QSlider>
#include <QTest>
#include <fmt/format.h>

#include <algorithm>

namespace phasor::test {
namespace {

/// From an action until the frame that has its new pixels is on screen.
double milliseconds_to_screen(WindowDriver& driver, const std::function<void()>& action) {
    QEventLoop loop;
    const Stopwatch watch;
    action(); // which may replace the view
    QObject::connect(&driver.view(), &ImageView::pixels_shown, &loop, &QEventLoop::quit);
    loop.exec();
    return watch.milliseconds();
}

void print(std::string_view label, std::vector<double> times) {
    std::ranges::sort(times);
    fmt::print("  {:34} median {:8.1f} ms, worst {:8.1f} ms\n", label, times[times.size() / 2], times.back());
}

void measure(const QString& input) {
    constexpr int steps = 11;
    WindowDriver driver;
    const double first = milliseconds_to_screen(driver, [&] { driver.window.files().open(input); });
    driver.settle();
    fmt::print("{} on {}, {}: first picture after {:.0f} ms\n", input.toStdString(), driver.result().device,
               driver.view().display_path().toStdString(), first);

    const std::map<std::string, std::vector<const char*>> sliders{{"radio", {"accuracy", "cell", "size"}},
                                                                  {"sar", {"side-lobes"}},
                                                                  {"targets", {}},
                                                                  {"cfar", {"pfa"}},
                                                                  {"unwrap", {"least-coherence"}}};
    for (const char* parameter : sliders.at(driver.window.engine().name)) {
        std::vector<double> total;
        std::vector<double> beyond;
        for (int step = 0; step < steps; ++step) {
            QSlider& slider = driver.slider(parameter);
            const int change = parameter == std::string("least-coherence") ? 2 : -2; // it starts at its lower end
            total.push_back(milliseconds_to_screen(driver, [&] { slider.setValue(slider.value() + change); }));
            beyond.push_back(total.back() - driver.result().milliseconds.compute);
        }
        print(fmt::format("{} slider, to the screen", parameter), total);
        print("  of which beyond compute", beyond);
        driver.open(input);
    }
    std::vector<double> frames(steps);
    std::ranges::generate(frames, [&] { return milliseconds_to_screen(driver, [&] { driver.view().zoom_by(1.02); }); });
    print("zoom, per frame", frames);
}

/// Every step of every lesson, and the longest that the GUI thread goes without serving a timer meanwhile.
void measure_lessons() {
    WindowDriver driver;
    driver.open("preset:masking");
    std::vector<double> stalls;
    Stopwatch since_tick;
    QTimer tick;
    QObject::connect(&tick, &QTimer::timeout, [&] { stalls.push_back(std::exchange(since_tick, {}).milliseconds()); });
    fmt::print("Lessons on {}\n", driver.result().device);
    for (const QFileInfo& file : QDir(":/lessons").entryInfoList(QDir::Files)) {
        driver.open(file.filePath());
        std::vector<double> times;
        for (const Course course = read_course(file.filePath()); const Lesson::Step& step : course.lesson.steps) {
            for (const std::string& control : step.controls) {
                auto* slider = driver.part<QWidget>(QString::fromStdString(control)).findChild<QSlider*>();
                for (int move = 0; slider != nullptr && move < 2; ++move) {
                    since_tick = {};
                    tick.start(1);
                    QEventLoop loop;
                    QObject::connect(&driver.window, &MainWindow::run_shown, &loop, &QEventLoop::quit,
                                     Qt::QueuedConnection);
                    const Stopwatch watch;
                    slider->setValue(slider->value() +
                                     (slider->value() > 1 ? -1 : 1) * greater(slider->maximum() / 40, 1));
                    QTimer::singleShot(5000, &loop, [&] { loop.exit(1); }); // a move may leave the value as it was
                    if (loop.exec() == 0) {
                        times.push_back(watch.milliseconds());
                    }
                    QTest::qWait(300);
                    tick.stop();
                }
            }
            driver.part<QPushButton>("next-step").click();
            driver.settle();
        }
        if (!times.empty()) {
            print(file.baseName().toStdString(), times);
        }
    }
    print("GUI thread busy", stalls);
}

} // namespace
} // namespace phasor::test

int main(int count, char** arguments) {
    phasor::GlCanvas::prepare_application();
    QApplication application(count, arguments);
    phasor::apply_theme();
    try {
        for (const QString& input :
             count > 1 ? QApplication::arguments().mid(1)
                       : QStringList{"preset:demo", "preset:mwa", "preset:ska", "preset:stripmap-large",
                                     "preset:map-large", "preset:sonar", "lessons"}) {
            input == "lessons" ? phasor::test::measure_lessons() : phasor::test::measure(input);
        }
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
