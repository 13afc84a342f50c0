#include "app/window/lesson_panel.hpp"
#include "app/window/run_list.hpp"
#include "app/window/session.hpp"
#include "app/window/sweep_panel.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"
#include "tests/window/window_driver.hpp"

#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QLineEdit>
#include <QPushButton>
#include <QTableWidget>
#include <QTest>
#include <fmt/format.h>

namespace phasor::test {
namespace {

class Workbench : public testing::Test {
protected:
    void press(Qt::Key key) {
        QTest::keyClick(&driver_.window, key, Qt::ControlModifier);
        driver_.settle();
    }

    [[nodiscard]] Value in_use(const std::string& name) const { return driver_.result().parameters.at(name); }

    ScratchFolder folder_;
    WindowDriver driver_;
};

TEST_F(Workbench, UndoRedoAndTheListCrossEngines) {
    driver_.open("preset:masking");
    driver_.type("rank", "20");
    driver_.settle();
    driver_.open("preset:fault");
    press(Qt::Key_Z);
    EXPECT_EQ(in_use("rank"), Value(20.0));
    press(Qt::Key_Z);
    EXPECT_EQ(in_use("rank"), Value(24.0));
    press(Qt::Key_Y);
    EXPECT_EQ(in_use("rank"), Value(20.0));

    auto& list = driver_.part<RunList>();
    driver_.part<QTabWidget>().setCurrentWidget(&list);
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
    const auto jumps = driver_.result().metric("discontinuities");
    press(Qt::Key_L);
    EXPECT_THAT(QApplication::clipboard()->text().toStdString(), testing::EndsWith("phase.npy' --goldstein 0.4"));
    driver_.window.files().save_to(QString::fromStdString(folder_ / "work.toml"));

    driver_.open("preset:masking");
    std::filesystem::rename(folder_ / "phase.npy", folder_ / "moved.npy");
    QTimer answer;
    QObject::connect(&answer, &QTimer::timeout, [&] {
        if (auto* dialog = qobject_cast<QFileDialog*>(QApplication::activeModalWidget())) {
            auto* name = dialog->findChild<QLineEdit*>();
            name->setText(QString::fromStdString(folder_ / "moved.npy"));
            QTest::keyClick(name, Qt::Key_Return);
        }
    });
    answer.start(50);
    driver_.open(QString::fromStdString(folder_ / "work.toml"));
    EXPECT_EQ(driver_.result().metric("discontinuities"), jumps);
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

TEST_F(Workbench, ALessonIsPresentedAndSurvivesASillyValue) {
    const int usual_height = driver_.view().fontMetrics().height();
    driver_.open(":/lessons/masking.lesson");
    QTest::keyClick(&driver_.window, Qt::Key_PageDown);
    QTest::keyClick(&driver_.window, Qt::Key_F11);
    driver_.settle();
    EXPECT_GT(driver_.view().fontMetrics().height(), 1.3 * usual_height);
    EXPECT_FALSE(driver_.part<QTabWidget>().isVisible());
    driver_.type("rank", "99");
    driver_.settle();
    EXPECT_THAT(driver_.banner(), testing::HasSubstr("give 1 to 32"));
    driver_.type("rank", "32");
    driver_.settle();
    EXPECT_EQ(driver_.result().metric("misses"), 1);
    QTest::keyClick(&driver_.window, Qt::Key_F11);
    driver_.settle();
    EXPECT_EQ(driver_.view().fontMetrics().height(), usual_height);
    EXPECT_EQ(in_use("rank"), Value(32.0));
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
