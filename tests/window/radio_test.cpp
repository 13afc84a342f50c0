#include "app/window/method_panel.hpp"
#include "tests/support/checks.hpp"
#include "tests/window/window_driver.hpp"
#include "widgets/image_view.hpp"
#include "widgets/plot.hpp"

#include <QTest>
#include <gmock/gmock.h>
#include <qcustomplot.h>

namespace phasor::test {
namespace {

TEST(RadioWindow, CleaningIsWatchedStoppedAndContinued) {
    WindowDriver driver;
    const auto cycles = [&] { return driver.window.shown() ? measured(driver.result(), "major_cycles") : 0; };
    const auto stop = QObject::connect(&driver.window, &MainWindow::run_shown, &driver.window, [&] {
        if (cycles() == 1) {
            QTest::keyClick(&driver.window, Qt::Key_Escape);
        }
    });
    driver.open("preset:clean");
    QObject::disconnect(stop);
    EXPECT_EQ(cycles(), 1);
    EXPECT_EQ(driver.banner(), "Stopped before the end.");
    driver.illustrate("stopped");

    const auto dirty = driver.result().layer("dirty").raster;
    QTest::mouseClick(&driver.part<QPushButton>("continue"), Qt::LeftButton);
    driver.settle();
    EXPECT_GT(cycles(), 2);
    EXPECT_EQ(driver.result().layer("dirty").raster, dirty);
    EXPECT_EQ(driver.banner(), "");
    EXPECT_GT(measured(driver.result(), "completeness"), 0.95);
    driver.illustrate("clean");
    for (int toggle = 0; toggle < 2; ++toggle) {
        driver.press(Qt::Key_T);
    }
    EXPECT_EQ(driver.result().layer("dirty").raster, dirty);
    for (const char* layer : {"residual", "model", "dirty", "psf", "error", "rms"}) {
        driver.press(Qt::Key_BracketRight, {});
        EXPECT_EQ(driver.view().figure().layer.name, layer);
        driver.illustrate(QString("layer-") + layer);
    }
}

TEST(RadioWindow, StationsAreDraggedAddedAndRemoved) {
    WindowDriver driver;
    driver.open("preset:vla");
    auto& array = driver.part<Plot>("array");
    static_cast<QTabWidget*>(array.parentWidget()->parentWidget())->setCurrentWidget(&array);
    driver.settle();
    QCustomPlot& plot = array.plot();
    const auto stations = [&] { return *driver.result().scatters.back(); };
    const auto on_screen = [&](double east, double north) {
        return plot.graph()->coordsToPixels(east, north).toPoint();
    };

    QTest::mousePress(&plot, Qt::LeftButton, {}, on_screen(stations().x[8], stations().y[8]));
    for (const double north : {15e3, 9e3}) {
        QMouseEvent move(QEvent::MouseMove, on_screen(9e3, north), {}, Qt::NoButton, Qt::LeftButton, {});
        QApplication::sendEvent(&plot, &move);
    }
    QTest::mouseRelease(&plot, Qt::LeftButton);
    driver.settle();
    EXPECT_NEAR(stations().x[8], 9e3, 300);
    EXPECT_NEAR(stations().y[8], 9e3, 300);
    QTest::mouseDClick(&plot, Qt::LeftButton, {}, on_screen(-9e3, 9e3));
    driver.settle();
    EXPECT_EQ(stations().x.size(), 28);
    driver.illustrate("array");
    QTest::mouseClick(&plot, Qt::RightButton, {}, on_screen(9e3, 9e3));
    driver.settle();
    EXPECT_THAT(std::get<std::string>(driver.result().parameters.at("array-edits")),
                testing::MatchesRegex("move 9 [^;]*; add [^;]*; remove 9"));
}

TEST(RadioWindow, ACubeHasASliderAndTheMethodsATable) {
    WindowDriver driver;
    driver.open("preset:facets");
    driver.type("output-channels", "2");
    driver.settle();
    QTest::keyClick(driver.part<QWidget>("playback").findChild<QSlider*>(), Qt::Key_Right);
    EXPECT_EQ(driver.view().figure().layer.raster, driver.result().layer("cube").planes->back().raster);
    driver.illustrate("cube");

    driver.type("size", "128");
    driver.choose("deconvolve", "none");
    QTest::mouseClick(&driver.part<QPushButton>("compare-methods"), Qt::LeftButton);
    ASSERT_TRUE(QTest::qWaitFor([&] { return !driver.part<MethodPanel>().is_running(); }, 300'000));
    driver.part<QTableView>("methods").selectRow(3);
    driver.settle();
    EXPECT_EQ(driver.result().parameters.at("facets"), Value(4.0));
    while (driver.view().figure().layer.name != "w-kernels" && driver.result().has_layer("w-kernels")) {
        driver.press(Qt::Key_BracketRight, {});
    }
    driver.illustrate("methods");
}

} // namespace

} // namespace phasor::test
