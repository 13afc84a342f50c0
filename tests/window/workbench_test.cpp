#include "app/window/lesson_panel.hpp"
#include "app/window/run_list.hpp"
#include "app/window/session.hpp"
#include "app/window/sweep_panel.hpp"
#include "app/window/workspace.hpp"
#include "gpu/runtime/device.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"
#include "tests/window/window_driver.hpp"
#include "widgets/compare_pane.hpp"
#include "widgets/plot.hpp"

#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QLineEdit>
#include <QPushButton>
#include <QSettings>
#include <QTableWidget>
#include <QTest>
#include <fmt/format.h>
#include <qcustomplot.h>

namespace phasor::test {
namespace {

class Workbench : public testing::Test {
protected:
    [[nodiscard]] Value in_use(const std::string& name) const { return driver_.result().parameters.at(name); }

    ScratchFolder folder_;
    WindowDriver driver_;
};

TEST_F(Workbench, UndoRedoAndTheListCrossEngines) {
    driver_.open("preset:masking");
    driver_.type("rank", "20");
    driver_.settle();
    driver_.open("preset:fault");
    driver_.press(Qt::Key_Z);
    EXPECT_EQ(in_use("rank"), Value(20.0));
    driver_.press(Qt::Key_Z);
    EXPECT_EQ(in_use("rank"), Value(24.0));
    driver_.press(Qt::Key_Y);
    EXPECT_EQ(in_use("rank"), Value(20.0));

    auto& list = driver_.part<RunList>();
    driver_.part<QTabWidget>("shelf").setCurrentWidget(&list);
    ASSERT_EQ(list.topLevelItemCount(), 3);
    EXPECT_EQ(list.topLevelItem(1)->text(2), "rank 20");
    QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, list.visualItemRect(list.topLevelItem(0)).center());
    QTest::qWait(10);
    driver_.settle();
    EXPECT_EQ(in_use("scene"), Value("fault"));
}

TEST_F(Workbench, EachEnginesSweepIsOneClickAndItsCellsRestoreRuns) {
    for (const char* preset : {"preset:facets", "preset:scansar", "preset:masking", "preset:sonar-small"}) {
        driver_.open(preset);
        driver_.part<QPushButton>("suggested-sweep").click();
        auto& sweep = driver_.part<SweepPanel>();
        ASSERT_TRUE(sweep.is_running()) << driver_.banner();
        ASSERT_TRUE(QTest::qWaitFor([&] { return !sweep.is_running(); }, 200'000));
        auto& map = driver_.part<QTableWidget>("heat-map");
        const QTableWidgetItem* cell = map.item(2, map.columnCount() - 1);
        QTest::mouseClick(map.viewport(), Qt::LeftButton, {}, map.visualItemRect(cell).center());
        driver_.settle();
        const auto metric =
            std::ranges::find(driver_.result().metrics, driver_.window.engine().suggested_sweep.metric, &Metric::name);
        ASSERT_NE(metric, driver_.result().metrics.end()) << preset;
        EXPECT_THAT(cell->text().toStdString(), testing::StartsWith(metric->text + ", in ")) << preset;
        sweep.export_to(QString::fromStdString(folder_ / "sweep.csv"));
        EXPECT_EQ(std::ranges::count(contents_of(folder_ / "sweep.csv"), '\n'), map.rowCount() * map.columnCount() + 1);
    }
}

TEST_F(Workbench, SavedWorkAsksForAMovedInputAndGivesTheSameNumbers) {
    driver_.open("preset:sonar-small");
    QTest::keyClick(&driver_.window, Qt::Key_BracketRight);
    driver_.settle();
    driver_.window.files().export_to(QString::fromStdString(folder_ / "phase.npy"));
    driver_.window.files().export_to(QString::fromStdString(folder_ / "phase.pdf"));
    ASSERT_TRUE(QTest::qWaitFor([&] { return std::filesystem::exists(folder_ / "phase.pdf"); }, 60'000));
    EXPECT_THAT(contents_of(folder_ / "phase.pdf"), testing::StartsWith("%PDF"));
    driver_.open(QString::fromStdString(folder_ / "phase.npy"));
    driver_.type("goldstein", "0.4");
    driver_.settle();
    const auto jumps = measured(driver_.result(), "discontinuities");
    driver_.press(Qt::Key_L);
    EXPECT_THAT(QApplication::clipboard()->text().toStdString(), testing::EndsWith("phase.npy' --goldstein 0.4"));
    driver_.window.files().save_to(QString::fromStdString(folder_ / "work.toml"));

    driver_.open("preset:masking");
    std::filesystem::rename(folder_ / "phase.npy", folder_ / "moved.npy");
    driver_.answering(folder_ / "moved.npy", [&] { driver_.open(QString::fromStdString(folder_ / "work.toml")); });
    EXPECT_EQ(measured(driver_.result(), "discontinuities"), jumps);
}

TEST_F(Workbench, EveryStepOfEveryLessonRunsWithItsLayerAndControls) {
    const QFileInfoList files = QDir(":/lessons").entryInfoList(QDir::Files);
    ASSERT_GE(files.size(), 8);
    for (const QFileInfo& file : files) {
        driver_.open(file.filePath());
        for (const Course course = read_course(file.filePath()); const Lesson::Step& step : course.lesson.steps) {
            EXPECT_EQ(driver_.banner(), "") << step.text;
            EXPECT_TRUE(step.layer.empty() || driver_.view().figure().layer.name == step.layer) << step.text;
            for (const std::string& name : step.controls) {
                const auto& control = driver_.part<QWidget>(QString::fromStdString(name));
                EXPECT_TRUE(control.isVisible() && control.isEnabled()) << name << " in " << course.lesson.title;
            }
            EXPECT_FALSE(driver_.part<QWidget>("backend").isVisible());
            driver_.part<QPushButton>("next-step").click();
            driver_.settle();
        }
        EXPECT_TRUE(driver_.part<QWidget>("backend").isVisible());
    }
    driver_.open(QString::fromStdString(
        folder_.write("mine.lesson", "recipe = 'preset:masking'\n[[step]]\ncontrols = ['rnak']")));
    EXPECT_THAT(driver_.banner(), testing::HasSubstr("step 1: there is no parameter 'rnak'"));
}

TEST_F(Workbench, ABoxHasItsStatisticsAndTheRightButtonSetsContrast) {
    driver_.open("preset:masking");
    ImageView& view = driver_.view();
    const auto drag = [&](Qt::MouseButton button, Qt::KeyboardModifiers keys, ImagePoint from, ImagePoint to) {
        QTest::mousePress(&view, button, keys, view.figure().to_page(from).toPoint());
        QMouseEvent move(QEvent::MouseMove, view.figure().to_page(to), {}, Qt::NoButton, button, keys);
        QApplication::sendEvent(&view, &move);
        QTest::mouseRelease(&view, button, keys, view.figure().to_page(to).toPoint());
    };
    drag(Qt::LeftButton, Qt::ControlModifier, {81, 24}, {80, 24});
    const auto levels = view.figure().layer.raster->values_at(std::array{Pixel{24, 80}, Pixel{24, 81}});
    EXPECT_THAT(view.box_text().toStdString(),
                testing::StartsWith(fmt::format("1 x 2: mean {:.4g}, std {:.4g}", (levels[0] + levels[1]) / 2,
                                                (levels[0] - levels[1]) / 2)));

    const Range before = view.figure().scale.limits;
    drag(Qt::RightButton, {}, {80, 10}, {80, 20});
    EXPECT_LT(view.figure().scale.limits.high - view.figure().scale.limits.low, (before.high - before.low) / 2);
}

TEST_F(Workbench, AComparisonLinksItsViewsAndFollowsTheForm) {
    driver_.open("preset:smearing");
    driver_.press(Qt::Key_K);
    auto& caption = driver_.part<QLabel>("comparison");
    ASSERT_TRUE(QTest::qWaitFor([&] { return caption.text().contains("run 1:"); }, 60'000));
    const std::vector<double> before = pixels_of(*driver_.view().figure().layer.raster);
    driver_.choose("weighting", "natural");
    driver_.settle();
    const std::string relative =
        format_quantity(relative_error(pixels_of(*driver_.view().figure().layer.raster), before), Dimension::none, 2);
    ASSERT_TRUE(QTest::qWaitFor([&] { return caption.text().endsWith(QString::fromStdString("relative " + relative)); },
                                60'000))
        << caption.text().toStdString();

    auto& pane = driver_.part<ComparePane>();
    const Figure& second = pane.second()->figure();
    pane.second()->zoom_by(4);
    driver_.view().set_limits({-1, 3});
    EXPECT_DOUBLE_EQ(driver_.view().figure().zoom, second.zoom);
    EXPECT_GT(second.zoom, 3 * second.zoom_to_fit());
    EXPECT_EQ(second.scale.limits, (Range{-1, 3}));
    EXPECT_FALSE(driver_.part<Plot>("cuts").plot().graph(2)->data()->isEmpty());
    driver_.illustrate("compare");

    driver_.press(Qt::Key_D, {});
    EXPECT_EQ(pane.figure_shown().layer.name, "difference");
    driver_.illustrate("difference");
    driver_.use_menu({"Compare", "Stop"});
    EXPECT_EQ(pane.second(), nullptr);
}

TEST_F(Workbench, OneClickAppliesARemedyAndOneUndoTakesItBack) {
    folder_.write("sky.txt", "100 -20 1");
    driver_.open(QString::fromStdString(folder_.write("far.toml", R"(engine = "radio"
input = "simulation"
parameters = {sky = "sky.txt", size = 64, cell = "1arcmin", times = 1})")));
    ASSERT_THAT(driver_.banner(), testing::HasSubstr("no source is in the image"));
    driver_.illustrate("remedy");
    QTest::mouseClick(&driver_.part<QPushButton>("remedy"), Qt::LeftButton);
    ASSERT_TRUE(QTest::qWaitFor([&] { return driver_.window.findChild<QPushButton*>("remedy") == nullptr; }, 60'000));
    driver_.settle();
    EXPECT_NEAR(measured(driver_.result(), "peak"), 1, 0.01);
    driver_.press(Qt::Key_Z);
    EXPECT_THAT(driver_.banner(), testing::HasSubstr("no source is in the image"));
}

TEST_F(Workbench, AComparisonOpensUnderThePointer) {
    driver_.open("preset:smearing");
    ImageView& view = driver_.view();
    const QPoint left = view.figure().to_page(ImagePoint{20, 100}).toPoint();
    QTest::mouseMove(driver_.window.windowHandle(), view.mapTo(&driver_.window, left));
    driver_.press(Qt::Key_K);
    auto& pane = driver_.part<ComparePane>();
    ASSERT_TRUE(QTest::qWaitFor([&] { return pane.second() != nullptr; }, 60'000));
    EXPECT_TRUE(pane.second()->figure().layer.raster);
}

TEST_F(Workbench, OneKeyComparesTheBackEndsOrSaysWhyNot) {
    driver_.open("preset:masking");
    driver_.press(Qt::Key_G);
    if (const auto obstacle = gpu::why_unavailable()) {
        EXPECT_THAT(driver_.banner(), testing::HasSubstr("no GPU"));
        GTEST_SKIP() << *obstacle;
    }
    auto& caption = driver_.part<QLabel>("comparison");
    ASSERT_TRUE(QTest::qWaitFor([&] { return caption.text().startsWith("CPU: "); }, 60'000));
    EXPECT_EQ(driver_.result().backend, "cuda");
    EXPECT_LT(driver_.part<ComparePane>().second()->figure().layer.statistics.maximum -
                  driver_.view().figure().layer.statistics.maximum,
              1e-3);
    driver_.press(Qt::Key_D, {});
    driver_.illustrate("back-ends");
}

TEST_F(Workbench, TwoPassesAreSentOnAndAChangeUpstreamFollows) {
    driver_.open("preset:landscape");
    driver_.type("hill-cycles", "4");
    driver_.settle();
    driver_.use_menu({"Send", "Interfere", "Run 1"});
    driver_.illustrate("interferogram");
    driver_.use_menu({"Send", "Unwrap"});
    const auto relief = [&] {
        const std::vector<float>& sample = *driver_.result().layer("unwrapped").sorted_sample;
        return (sample[sample.size() * 999 / 1000] - sample[sample.size() / 4]) / (2 * pi);
    };
    EXPECT_NEAR(relief(), 4, 0.3);

    driver_.choose("step", "Step 2");
    for (auto* editor : driver_.window.findChildren<QWidget*>("hill-cycles")) {
        editor->setObjectName(editor->isVisible() ? "shown" : "hidden");
    }
    driver_.type("shown", "6");
    driver_.settle();
    EXPECT_NEAR(relief(), 6, 0.4);
    driver_.illustrate("chain");

    // The engine's own tab is the same step.
    auto& tabs = driver_.part<QTabBar>("engines");
    const int last = tabs.currentIndex();
    tabs.setCurrentIndex(1);
    driver_.settle();
    EXPECT_EQ(in_use("hill-cycles"), Value(6.0));
    driver_.type("hill-cycles", "2");
    driver_.settle();
    driver_.type("hill-cycles", "9");
    driver_.press(Qt::Key_Z);
    tabs.setCurrentIndex(last);
    driver_.settle();
    EXPECT_NEAR(relief(), 2, 0.3);
}

TEST_F(Workbench, PanesRecentFilesAndTheThemeAreKept) {
    driver_.open("preset:masking");
    driver_.answering(folder_ / "mine.toml", [&] { driver_.press(Qt::Key_S); });
    QSplitterHandle* handle = driver_.window.workspace().handle(1);
    const QPoint grip = handle->rect().center();
    QTest::mousePress(handle, Qt::LeftButton, {}, grip);
    QMouseEvent move(QEvent::MouseMove, grip, handle->mapToGlobal(grip + QPoint(90, 0)), Qt::NoButton, Qt::LeftButton,
                     {});
    const int width = driver_.window.workspace().sizes().front();
    QApplication::sendEvent(handle, &move);
    QTest::mouseRelease(handle, Qt::LeftButton, {}, grip);

    driver_.open("preset:fault");
    driver_.press(Qt::Key_T);
    EXPECT_GT(driver_.view().palette().window().color().lightness(), 200);
    driver_.use_menu({"Open", "Recent", QString::fromStdString(folder_ / "mine.toml")});
    EXPECT_EQ(in_use("arrangement"), Value("pair"));
    EXPECT_NEAR(driver_.window.workspace().sizes().front(), width + 90, 3);
    driver_.illustrate("light");
    driver_.press(Qt::Key_T);
    QSettings().clear();
}

TEST_F(Workbench, ASweepOutlivesAChangeOfTheme) {
    driver_.open("preset:masking");
    driver_.part<QPushButton>("suggested-sweep").click();
    ASSERT_TRUE(QTest::qWaitFor([&] { return !driver_.part<SweepPanel>().is_running(); }, 200'000));
    driver_.part<SweepPanel>().export_to(QString::fromStdString(folder_ / "before.csv"));
    driver_.press(Qt::Key_T);
    driver_.part<SweepPanel>().export_to(QString::fromStdString(folder_ / "after.csv"));
    EXPECT_GT(driver_.part<QTableWidget>("heat-map").rowCount(), 2);
    EXPECT_EQ(contents_of(folder_ / "after.csv"), contents_of(folder_ / "before.csv"));
    driver_.press(Qt::Key_T);
    QSettings().clear();
}

TEST_F(Workbench, EveryEngineFitsASmallScreen) {
    for (const char* preset : {"preset:demo", "preset:tops", "preset:masking", "preset:two-passes"}) {
        driver_.open(preset);
        driver_.window.resize(1366, 700);
        driver_.settle();
        EXPECT_EQ(driver_.window.size(), QSize(1366, 700)) << preset;
        EXPECT_TRUE(driver_.part<QWidget>("run").isVisible());
        driver_.illustrate(QString("small-") + (preset + 7));
    }
}

TEST_F(Workbench, WorkIsRecoveredAfterAKillButNotAfterAClose) {
    const QString state = QString::fromStdString(folder_ / "state");
    {
        Session session(driver_.window, state);
        EXPECT_FALSE(session.recover());
        driver_.open("preset:masking");
        driver_.type("rank", "21");
        ASSERT_TRUE(QTest::qWaitFor(
            [&] { return contents_of(folder_ / "state/running.toml").find("21") != std::string::npos; }, 60'000));
        std::filesystem::copy(folder_ / "state/running.toml", folder_ / "at the kill");
    }
    EXPECT_FALSE(Session(driver_.window, state).recover());
    std::filesystem::copy(folder_ / "at the kill", folder_ / "state/running.toml");
    driver_.open("preset:fault");
    EXPECT_TRUE(Session(driver_.window, state).recover());
    driver_.settle();
    EXPECT_EQ(in_use("rank"), Value(21.0));
}

} // namespace
} // namespace phasor::test
