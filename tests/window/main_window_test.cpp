#include "core/formats/fits_file.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"
#include "tests/support/uvfits_builder.hpp"
#include "tests/window/window_driver.hpp"
#include "widgets/banner.hpp"
#include "widgets/image_panel.hpp"
#include "widgets/slider_scale.hpp"
#include "widgets/table_view.hpp"

#include <QCheckBox>
#include <QDropEvent>
#include <QLabel>
#include <QMimeData>
#include <QPushButton>
#include <QSlider>
#include <QTabBar>
#include <QTest>
#include <QToolButton>
#include <qcustomplot.h>

namespace phasor::test {
namespace {

using testing::HasSubstr;

class Window : public testing::Test {
protected:
    void SetUp() override { driver_.open("preset:facets"); }

    [[nodiscard]] Value in_use(const std::string& name) const { return driver_.result().parameters.at(name); }
    [[nodiscard]] auto raster_shown() const { return driver_.view().figure().layer.raster; }

    ScratchFolder folder_;
    WindowDriver driver_;
};

TEST_F(Window, ShowsThePictureBeforeItsError) {
    std::vector<bool> has_error;
    QObject::connect(&driver_.part<RunController>(), &RunController::delivered,
                     [&](const phasor::Run& run) { has_error.push_back(run.result.metric("error").has_value()); });
    driver_.type("facets", "4");
    driver_.settle();
    EXPECT_EQ(has_error, (std::vector{false, true}));
    EXPECT_THAT(driver_.part<QLabel>("time").text().toStdString(), testing::EndsWith("s"));
    EXPECT_THAT(driver_.part<QLabel>("error").text().toStdString(), testing::MatchesRegex("error [0-9.]+e-[0-9]"));
    EXPECT_EQ(driver_.view().figure().layer.outlines.size(), 4);
}

TEST_F(Window, ADragEndsOnItsLastValue) {
    for (int step = 0; step < 4; ++step) {
        QTest::keyClick(&driver_.slider("facets"), Qt::Key_Right);
        QTest::qWait(3);
    }
    QTest::keyClick(&driver_.slider("facets"), Qt::Key_Left);
    driver_.settle();
    EXPECT_EQ(in_use("facets"), Value(49.0));
    EXPECT_EQ(raster_shown(), driver_.result().layers.front().raster);
}

TEST_F(Window, ControlsFollowTheMethodAndTheInput) {
    EXPECT_TRUE(driver_.slider("w-planes").isEnabled());
    EXPECT_FALSE(driver_.part<QWidget>("field").isVisible());
    driver_.choose("method", "fft");
    driver_.settle();
    EXPECT_FALSE(driver_.slider("w-planes").isEnabled());
    EXPECT_GT(measured(driver_.result(), "error"), 0.1);
}

TEST_F(Window, WithLiveOffOnlyRunRuns) {
    driver_.part<QCheckBox>().click();
    driver_.type("size", "128");
    EXPECT_FALSE(driver_.window.is_busy());
    EXPECT_THAT(driver_.banner(), HasSubstr("Press Run"));
    QTest::keyClick(&driver_.window, Qt::Key_R, Qt::ControlModifier);
    driver_.settle();
    EXPECT_EQ(in_use("size"), Value(128.0));
}

TEST_F(Window, ThePsfIsComputedWhenItsTabIsChosen) {
    const auto dirty = raster_shown();
    EXPECT_EQ(driver_.result().layer("psf").raster, nullptr);
    auto* tabs = driver_.part<ImagePanel>().findChild<QTabBar*>();
    QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(1).center());
    driver_.settle();
    EXPECT_NEAR(driver_.view().figure().layer.statistics.maximum, 1, 1e-3);
    EXPECT_EQ(driver_.result().layers.front().raster, dirty);
    driver_.type("size", "100");
    driver_.settle();
    EXPECT_EQ(driver_.view().figure().layer.statistics.peak, (Pixel{50, 50}));
}

TEST_F(Window, ASillyValueIsExplainedAndChangesNothing) {
    const auto before = raster_shown();
    driver_.type("cell", "<b>wide</b>");
    driver_.settle();
    EXPECT_THAT(driver_.banner(), HasSubstr("cell: '<b>wide</b>' is not a number"));
    EXPECT_EQ(raster_shown(), before);
    driver_.type("cell", "140 arcsec");
    driver_.settle();
    EXPECT_EQ(driver_.banner(), "");
}

TEST_F(Window, ABadFileOrSizeLeavesTheLastImage) {
    const std::string flagged = UvfitsBuilder{.groups = {{1e-6F, 0, 0, 258, 1, 0, 0, 1, 0, 0}}}.bytes();
    const std::string huge = "engine = 'radio'\ninput = 'simulation'\n[parameters]\nsize = 32768\nmethod = "
                             "'w-stacking'\nfacets = 1\nprecision = 'double'\nmemory-limit = '16GiB'";
    const auto before = raster_shown();
    for (const auto& [path, words] : {std::pair{folder_.write("broken.toml", "engine ="), "line 1"},
                                      {folder_.write("flagged.uvfits", flagged), "flagged"},
                                      {folder_.write("cut.uvfits", flagged.substr(0, 2890)), "truncated"},
                                      {folder_.write("letter.txt", "Dear all"), "neither a UVFITS"},
                                      {folder_.write("huge.toml", huge), "memory"}}) {
        driver_.open(QString::fromStdString(path));
        EXPECT_THAT(driver_.banner(), HasSubstr(words));
        EXPECT_EQ(raster_shown(), before);
    }
    driver_.part<ImagePanel>().findChild<QTabBar*>()->setCurrentIndex(1);
    driver_.settle();
    EXPECT_THAT(driver_.banner(), HasSubstr("memory"));
    driver_.part<Banner>().findChild<QPushButton*>()->click();
    driver_.settle();
    EXPECT_EQ(driver_.banner(), "");
    EXPECT_EQ(in_use("facets"), Value(16.0));
}

TEST_F(Window, EscapeCancelsALongRun) {
    driver_.part<QCheckBox>().click();
    driver_.type("size", "16384");
    driver_.choose("method", "direct");
    const auto before = raster_shown();
    driver_.part<QCheckBox>().click();
    ASSERT_TRUE(driver_.window.is_busy());
    QTest::keyClick(&driver_.window, Qt::Key_Escape);
    driver_.settle();
    EXPECT_THAT(driver_.banner(), HasSubstr("Cancelled"));
    EXPECT_EQ(raster_shown(), before);
}

TEST_F(Window, OpensWhatIsDropped) {
    const std::string path =
        folder_.write("one.uvfits", UvfitsBuilder{.groups = {{1e-6F, 0, 0, 258, 4, 0, 1, 4, 0, 1}}}.bytes());
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(QString::fromStdString(path))});
    QDragEnterEvent enter({10, 10}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QDropEvent drop({10, 10}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QCoreApplication::sendEvent(&driver_.window, &enter);
    QCoreApplication::sendEvent(&driver_.window, &drop);
    driver_.settle();
    EXPECT_NEAR(measured(driver_.result(), "peak"), 4, 1e-3);
    EXPECT_TRUE(driver_.part<QWidget>("field").isVisible());
}

TEST_F(Window, ExportsTheLayerShownWithItsBeam) {
    for (const char* name : {"shown.png", "shown.fits"}) {
        driver_.window.files().export_to(QString::fromStdString(folder_ / name));
    }
    ASSERT_TRUE(QTest::qWaitFor([&] { return std::filesystem::exists(folder_ / "shown.fits"); }, 60'000));
    EXPECT_NEAR(FitsFile::open(folder_ / "shown.fits").number("BMAJ").value_or(0) * degree,
                measured(driver_.result(), "beam_major"), 1e-12);
    EXPECT_GT(QImage(QString::fromStdString(folder_ / "shown.png")).width(), 1024);
}

TEST_F(Window, TheSarTabMeasuresTargetsLiveAndTheRadioTabKeepsItsSettings) {
    driver_.type("facets", "4");
    auto& tabs = driver_.part<QTabBar>("engines");
    QTest::mouseClick(&tabs, Qt::LeftButton, {}, tabs.tabRect(1).center());
    driver_.settle();
    const auto& table = *driver_.part<TableView>().model();
    ASSERT_EQ(table.rowCount(), 9);
    EXPECT_NEAR(table.index(0, 3).data().toString().toDouble(), -13.26, 0.2);
    driver_.choose("window", "taylor");
    driver_.type("side-lobes", "-25");
    driver_.settle();
    EXPECT_NEAR(table.index(0, 3).data().toString().toDouble(), -25, 1);

    driver_.open(QString::fromStdString(folder_.write("echoes.npy", "")));
    EXPECT_THAT(driver_.banner(), HasSubstr("missing: carrier"));
    QTest::mouseClick(&tabs, Qt::LeftButton, {}, tabs.tabRect(0).center());
    driver_.settle();
    EXPECT_EQ(in_use("facets"), Value(4.0));
}

void click_pixel(ImageView& view, ImagePoint point) {
    QTest::mouseClick(&view, Qt::LeftButton, {}, view.figure().to_page(point).toPoint());
}

QStringList curves_shown(const WindowDriver& driver) {
    QStringList names;
    const QCustomPlot& plot = *driver.part<QWidget>("inspector").findChild<QCustomPlot*>();
    for (int graph = 0; graph < plot.graphCount(); ++graph) {
        names.push_back(plot.graph(graph)->name());
    }
    return names;
}

TEST_F(Window, AClickNearATargetShowsItsCutsWithTheoryAndThenAGhost) {
    driver_.open("preset:tops");
    click_pixel(driver_.view(), {figure(driver_.result(), 7, "column") + 14, figure(driver_.result(), 7, "row") - 11});
    driver_.settle();
    EXPECT_EQ(driver_.part<TableView>().currentIndex().row(), 7);
    EXPECT_EQ(curves_shown(driver_), (QStringList{"measured", "theory"}));
    driver_.part<QWidget>("pslr-limit").findChild<QToolButton*>()->click();
    driver_.settle();
    EXPECT_EQ(in_use("pslr-limit"), Value(-20.0));
    EXPECT_TRUE(driver_.result().missed_a_limit);
    EXPECT_EQ(curves_shown(driver_), (QStringList{"measured", "theory", "previous"}));

    driver_.choose("reading", "phase");
    EXPECT_EQ(driver_.view().figure().scale.limits, (Range{-pi, pi}));
}

TEST_F(Window, TheCfarTableSortsAndMovesTheCut) {
    driver_.open("preset:masking");
    EXPECT_EQ(curves_shown(driver_), (QStringList{"map", "OS", "CA", "GO", "SO"}));
    driver_.open("preset:pulses");
    auto& table = driver_.part<TableView>();
    table.sortByColumn(0, Qt::DescendingOrder);
    table.selectRow(0);
    driver_.settle();
    const double row = table.model()->index(0, 0).data().toDouble();
    EXPECT_GE(row, table.model()->index(1, 0).data().toDouble());
    EXPECT_EQ(driver_.part<QWidget>("inspector").findChildren<QLabel*>().at(1)->text(),
              QString("Cut along row %1").arg(qRound(row)));
    driver_.type("guard", "0, 3");
    driver_.type("reference", "1x4");
    driver_.settle();
    EXPECT_THAT(driver_.result().plan_summary, HasSubstr("3 x 15 less 1 x 7"));
}

TEST_F(Window, UnwrappingTakesItsReferenceFromAClickAndPlaysTheFlood) {
    driver_.open("preset:volcano");
    driver_.part<QWidget>("reference").findChild<QToolButton*>()->click();
    click_pixel(driver_.view(), {400, 256});
    driver_.choose("method", "flood");
    driver_.settle();
    const Pixel top{256, 400};
    EXPECT_LT(std::abs(raster_shown()->values_at(std::span(&top, 1)).front()), 2 * pi);

    driver_.part<ImagePanel>().findChild<QTabBar*>()->setCurrentIndex(6);
    driver_.settle();
    QSlider& position = driver_.slider("playback");
    position.setValue(position.maximum() / 4);
    EXPECT_NEAR(driver_.view().figure().scale.ceiling, 512 * 768 / 4.0, 1);
}

TEST(Sliders, EveryPositionIsAValueThatItsParameterAllows) {
    std::vector<Parameter> parameters;
    for (const EngineEntry& engine : engines()) {
        parameters.insert(parameters.end(), engine.description.parameters.begin(), engine.description.parameters.end());
    }
    for (const Parameter& parameter : parameters) {
        for (const double anchor : {1.0, parameter.allowed.low, parameter.allowed.high}) {
            const SliderScale scale(parameter, anchor);
            for (int position = 0; parameter.is_number() && position <= scale.steps(); ++position) {
                EXPECT_EQ(failure_of([&] { std::ignore = parameter.parse(scale.text(position)); }), "");
            }
        }
    }
}

} // namespace
} // namespace phasor::test
