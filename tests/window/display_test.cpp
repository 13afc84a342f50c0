#include "tests/support/backends.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"
#include "tests/window/window_driver.hpp"
#include "widgets/gl_canvas.hpp"
#include "widgets/histogram_plot.hpp"

#include <QLabel>
#include <QTest>
#include <qcustomplot.h>

namespace phasor::test {
namespace {

void turn_wheel(QWidget& widget, QPointF point, int notches) {
    QWheelEvent event(point, widget.mapToGlobal(point), {}, {0, 120 * notches}, Qt::NoButton, {}, Qt::NoScrollPhase,
                      false);
    QApplication::sendEvent(&widget, &event);
}

void move_pointer(QWidget& widget, QPointF point, Qt::MouseButtons buttons = Qt::NoButton) {
    QMouseEvent event(QEvent::MouseMove, point, widget.mapToGlobal(point), Qt::NoButton, buttons, {});
    QApplication::sendEvent(&widget, &event);
}

void drag(QWidget& widget, QPoint from, QPoint to) {
    QTest::mousePress(&widget, Qt::LeftButton, {}, from);
    move_pointer(widget, to, Qt::LeftButton);
    QTest::mouseRelease(&widget, Qt::LeftButton, {}, to);
}

QPointF peak_on_page(const Figure& figure) {
    const Pixel peak = figure.layer.statistics.peak;
    return figure.to_page(ImagePoint{1.0 * peak.column, 1.0 * peak.row});
}

class Display : public BackendTest {
protected:
    void open(WindowDriver& driver, const std::string& input, const std::string& parameters = {}) {
        const std::string recipe =
            "engine = 'radio'\ninput = '" + input + "'\n[parameters]\nbackend = '" + GetParam() + "'\n" + parameters;
        driver.open(QString::fromStdString(folder_.write("shown.toml", recipe)));
    }

    /// How many cells of the texture differ from the engine's pixels. Zoomed in, each cell is the one pixel under it.
    static int wrong_cells(const ImageView& view) {
        const Layer& layer = view.figure().layer;
        const std::vector<double> pixels = pixels_of(*layer.raster);
        const std::vector<float> texture = view.canvas()->texture_values();
        const Excerpt excerpt = view.figure().excerpt(view.devicePixelRatioF());
        const Shape shape = layer.raster->shape();
        int wrong = texture.size() == excerpt.shape.size() && excerpt.row_step < 1 ? 0 : 1;
        for (int i = 0; wrong == 0 && i < std::ssize(texture); ++i) {
            const int cell_row = i / excerpt.shape.columns;
            const double y = excerpt.first_row + cell_row * excerpt.row_step;
            const double x = excerpt.first_column + i % excerpt.shape.columns * excerpt.column_step;
            if (std::abs(y - std::rint(y)) < 1e-9 || std::abs(x - std::rint(x)) < 1e-9) {
                continue; // on the edge between two pixels, either is right
            }
            const auto row = static_cast<int>(std::floor(y));
            const auto column = static_cast<int>(std::floor(x));
            const bool inside = row >= 0 && row < shape.rows && column >= 0 && column < shape.columns;
            const auto expected = static_cast<float>(inside ? pixels[shape.index(row, column)] : NAN);
            wrong += texture[i] == expected || (std::isnan(texture[i]) && std::isnan(expected)) ? 0 : 1;
        }
        return wrong;
    }

    static QString expected_path() { return GetParam() == "cuda" ? "CUDA–OpenGL interop" : "OpenGL, through the host"; }

    ScratchFolder folder_;
};
ON_BOTH_BACKENDS(Display);

TEST_P(Display, TheTextureHoldsTheEnginesPixels) {
    WindowDriver driver(Painting::opengl);
    ASSERT_NE(driver.view().canvas(), nullptr) << "This display has no OpenGL";
    for (const char* precision : {"single", "double"}) {
        open(driver, "preset:all-sky", std::string("size = 301\ncell = '24arcmin'\nprecision = '") + precision + "'");
        EXPECT_EQ(driver.view().display_path(), expected_path());
        EXPECT_EQ(wrong_cells(driver.view()), 0);
        turn_wheel(driver.view(), {301, 207}, 4);
        driver.window.resize(driver.window.size() - QSize(37, 11));
        driver.settle();
        EXPECT_TRUE(
            QTest::qWaitFor([&] { return wrong_cells(driver.view()) == 0; })); // the X server resizes in its own time
    }
}

TEST_P(Display, ShowsTheRealMwaObservation) {
    SKIP_WITHOUT_REAL_DATA();
    WindowDriver driver(Painting::opengl);
    open(driver, real_data("radio/mwa_pupa.ms").string(), "size = 512\ncell = '80arcsec'");
    turn_wheel(driver.view(), peak_on_page(driver.view().figure()), 4);
    move_pointer(driver.view(), peak_on_page(driver.view().figure()));
    driver.settle();
    EXPECT_EQ(driver.view().display_path(), expected_path());
    EXPECT_EQ(wrong_cells(driver.view()), 0);
    EXPECT_THAT(driver.part<QLabel>("read-out").text().toStdString(),
                testing::ContainsRegex("x 220, y 240 +8h24m2.*−43°06′.*16\\.57"));
}

TEST_P(Display, LooksTheSameWithoutOpengl) {
    std::vector<QImage> pictures;
    for (const bool opengl : {true, false}) {
        WindowDriver driver(opengl ? Painting::opengl : Painting::plain);
        open(driver, "preset:smearing", "precision = 'double'");
        driver.choose("stretch", "log");
        driver.choose("colour-map", "viridis");
        driver.settle();
        EXPECT_EQ(driver.view().canvas() != nullptr, opengl);
        pictures.push_back(driver.view().grab(driver.view().figure().frame()).toImage());
    }
    ASSERT_EQ(pictures[0].size(), pictures[1].size());
    int different = 0;
    QSet<QRgb> colours;
    for (int y = 0; y < pictures[0].height(); ++y) {
        for (int x = 0; x < pictures[0].width(); ++x) {
            different += std::abs(qGreen(pictures[0].pixel(x, y)) - qGreen(pictures[1].pixel(x, y))) > 2 ? 1 : 0;
            colours.insert(pictures[0].pixel(x, y));
        }
    }
    EXPECT_LT(different, 100);
    EXPECT_GT(colours.size(), 100);
}

TEST_P(Display, AnImageLargerThanAnyTextureKeepsItsPeak) {
    WindowDriver driver(Painting::opengl);
    const char* size = GetParam() == "cuda" ? "32768" : "16500"; // the drivers' limits are 32768 and 16384
    open(driver, "preset:smearing",
         std::string("cell = '4arcsec'\nmethod = 'auto'\naccuracy = 0.01\nweighting = 'natural'\nsize = ") + size);
    std::vector<float> texture = driver.view().canvas()->texture_values();
    std::erase_if(texture, [](float value) { return std::isnan(value); });
    ASSERT_FALSE(texture.empty());
    EXPECT_EQ(std::ranges::max(texture), measured(driver.result(), "peak"));
}

TEST(ImageView, ZoomsAboutThePointerPansAndFitsAgain) {
    WindowDriver driver;
    driver.open("preset:smearing");
    ImageView& view = driver.view();
    const Figure& figure = view.figure();
    const QPointF point = figure.area.center() + QPoint(40, -30);
    const double fitted = figure.zoom;
    turn_wheel(view, figure.area.center(), 6);
    const ImagePoint under_pointer = figure.to_image(point);
    turn_wheel(view, point, 3);
    EXPECT_DOUBLE_EQ(figure.zoom, 8 * fitted);
    EXPECT_NEAR(figure.to_image(point).x, under_pointer.x, 1e-9);

    drag(view, point.toPoint(), point.toPoint() + QPoint(50, 20));
    EXPECT_NEAR(figure.to_image(point + QPoint(50, 20)).y, under_pointer.y, 1e-9);

    // A finer image of the same sky keeps the view where it was.
    const SkyPosition before = std::get<SkyFrame>(figure.layer.frame).to_sky(figure.centre).value_or(SkyPosition{});
    driver.type("cell", "100arcsec");
    driver.settle();
    EXPECT_NEAR(std::get<SkyFrame>(figure.layer.frame).to_sky(figure.centre).value_or(SkyPosition{}).declination,
                before.declination, 1e-12);

    view.setFocus();
    QTest::keyClick(&driver.window, Qt::Key_F);
    EXPECT_DOUBLE_EQ(figure.zoom, figure.zoom_to_fit());
}

TEST(ImageView, AClickMovesTheCuts) {
    WindowDriver driver;
    driver.open("preset:smearing");
    const Figure& figure = driver.view().figure();
    turn_wheel(driver.view(), figure.area.center(), 6);
    QTest::mouseClick(&driver.view(), Qt::LeftButton, {}, figure.to_page(ImagePoint{250, 270}).toPoint());
    const auto& row = *driver.part<Plot>("cuts").plot().graph(0)->data();
    ASSERT_EQ(row.size(), 512);
    EXPECT_EQ(row.at(250)->key, 0);
    EXPECT_EQ(row.at(100)->value, pixels_of(*figure.layer.raster)[270 * 512 + 100]);
}

TEST(Histogram, DraggingALimitRecoloursWithoutARun) {
    WindowDriver driver;
    driver.open("preset:smearing");
    const auto raster = driver.view().figure().layer.raster;
    const Range before = driver.view().figure().scale.limits;
    QCustomPlot& plot = driver.part<HistogramPlot>().plot();
    const auto at = [&](double share) {
        return QPoint(qRound(plot.xAxis->coordToPixel(std::lerp(before.low, before.high, share))), 30);
    };
    drag(plot, at(1), at(0.6));
    const Range after = driver.view().figure().scale.limits;
    EXPECT_EQ(after.low, before.low);
    EXPECT_NEAR((after.high - after.low) / (before.high - before.low), 0.6, 0.02);
    EXPECT_FALSE(driver.window.is_busy());
    EXPECT_EQ(driver.view().figure().layer.raster, raster);

    driver.type("size", "256");
    driver.settle();
    EXPECT_EQ(driver.view().figure().scale.limits, after);
}

} // namespace
} // namespace phasor::test
