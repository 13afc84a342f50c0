#include "app/files/recipes.hpp"
#include "app/window/sweep_panel.hpp"
#include "core/formats/arrays/array_file.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"
#include "tests/window/window_driver.hpp"
#include "widgets/compare_pane.hpp"
#include "widgets/image_view.hpp"
#include "widgets/table_view.hpp"

#include <QApplication>
#include <QClipboard>
#include <QProcess>
#include <QPushButton>
#include <QSlider>
#include <QTabWidget>
#include <QTableWidget>
#include <QTest>
#include <gmock/gmock.h>

namespace phasor::test {
namespace {

// The pages of docs/walkthroughs.md, step by step.
class Walkthrough : public testing::Test {
protected:
    [[nodiscard]] double metric(const char* name) const { return measured(driver_.result(), name); }

    void export_as(const std::string& name) {
        driver_.answering(folder_ / name, [&] { driver_.press(Qt::Key_E); });
        ASSERT_TRUE(QTest::qWaitFor([&] { return std::filesystem::exists(folder_ / name); }, 60'000))
            << driver_.banner();
    }

    /// Runs what the window copies, with more options.
    void repeat_in_a_shell(const std::string& options) {
        driver_.press(Qt::Key_L);
        const QString line =
            "PATH=\"$0:$PATH\"; " + QApplication::clipboard()->text() + " " + QString::fromStdString(options);
        QProcess shell;
        shell.setWorkingDirectory(QString::fromStdString(folder_.path()));
        shell.start("sh", {"-c", line, QApplication::applicationDirPath()});
        shell.waitForFinished(-1);
        ASSERT_EQ(shell.exitCode(), 0) << shell.readAllStandardError().toStdString();
    }

    void click_fastest_run_under(double error) {
        auto& sweep = driver_.part<SweepPanel>();
        sweep.export_to(QString::fromStdString(folder_ / "sweep.csv"));
        auto& map = driver_.part<QTableWidget>("heat-map");
        std::pair<double, QTableWidgetItem*> fastest{HUGE_VAL, nullptr};
        for (QTableWidgetItem* cell : map.findItems(", in ", Qt::MatchContains)) {
            if (const QStringList parts = cell->text().split(", in "); parts[0].toDouble() < error) {
                fastest =
                    std::min(fastest, {parse_quantity(parts[1].simplified().toStdString(), Dimension::time), cell});
            }
        }
        ASSERT_NE(fastest.second, nullptr);
        QTest::mouseClick(map.viewport(), Qt::LeftButton, {}, map.visualItemRect(fastest.second).center());
        driver_.settle();
    }

    void tune_facets(bool illustrated) {
        driver_.choose("method", "fft");
        driver_.settle();
        EXPECT_GT(metric("error"), 0.1);
        driver_.illustrate(illustrated ? "walk-smeared" : "real-smeared");
        const QString first = QString("Run %1:").arg(driver_.window.history().current());

        QTest::mouseClick(&driver_.part<QPushButton>("suggested-sweep"), Qt::LeftButton);
        ASSERT_TRUE(QTest::qWaitFor([&] { return !driver_.part<SweepPanel>().is_running(); }, 900'000));
        click_fastest_run_under(1e-3);
        EXPECT_LT(metric("error"), 1e-3);

        driver_.use_menu({"Compare", "With an earlier", first});
        auto& pane = driver_.part<ComparePane>();
        ASSERT_TRUE(QTest::qWaitFor([&] { return pane.second() != nullptr; }, 60'000));
        driver_.illustrate(illustrated ? "walk-compared" : "real-compared");
        driver_.press(Qt::Key_B, {});
        for (const bool shown : {false, true, false}) {
            EXPECT_TRUE(QTest::qWaitFor([&] { return pane.second()->isVisible() == shown; }));
        }

        export_as("image.fits");
        export_as("image.pdf");
        repeat_in_a_shell("--out again.npy");
        Progress progress;
        const HostArray again = read_array(folder_ / "again.npy", {}, {}, progress);
        EXPECT_LT(relative_error({again.numbers.data(), again.numbers.data() + again.shape.size()},
                                 pixels_of(*driver_.result().layer("dirty").raster)),
                  1e-4);
    }

    ScratchFolder folder_;
    WindowDriver driver_;
};

TEST_F(Walkthrough, FacetsAgainstPlanes) {
    driver_.use_menu({"Presets", "Radio", QString::fromStdString(open_recipe("preset:smearing", "").title)});
    tune_facets(true);
}

TEST_F(Walkthrough, FacetsAgainstPlanesOnTheMwa) {
    SKIP_WITHOUT_REAL_DATA();
    driver_.answering(real_data("radio/mwa_pupa.ms"), [&] { driver_.use_menu({"Open", "Measurement Set"}); });
    tune_facets(false);
}

TEST_F(Walkthrough, SideLobesInTops) {
    driver_.use_menu({"Presets", "SAR", QString::fromStdString(open_recipe("preset:tops", "").title)});
    std::size_t corner = 0;
    for (std::size_t row = 0; row < 9; ++row) {
        const auto reach = [&](std::size_t one) {
            return figure(driver_.result(), one, "row") + figure(driver_.result(), one, "column");
        };
        corner = reach(row) > reach(corner) ? row : corner;
    }
    driver_.click_image({figure(driver_.result(), corner, "column"), figure(driver_.result(), corner, "row")});
    EXPECT_EQ(driver_.part<TableView>().selectionModel()->selectedRows().value(0).row(), corner);

    driver_.type("pslr-limit", "-25");
    driver_.type("side-lobes", "-20");
    driver_.choose("window", "taylor");
    driver_.settle();
    EXPECT_TRUE(driver_.result().missed_a_limit);
    for (int step = 0; step < 5 && driver_.result().missed_a_limit; ++step) {
        QTest::keyClick(&driver_.slider("side-lobes"), Qt::Key_PageDown);
        driver_.settle();
    }
    EXPECT_FALSE(driver_.result().missed_a_limit);
    driver_.illustrate("walk-tops");
    export_as("targets.csv");
    EXPECT_EQ(std::ranges::count(contents_of(folder_ / "targets.csv"), '\n'), 10);

    driver_.type("noise", "20");
    driver_.use_menu({"Send", "Detect"});
    EXPECT_GE(metric("target_count"), 9);
    repeat_in_a_shell("--out found.csv");
    EXPECT_EQ(std::ranges::count(contents_of(folder_ / "found.csv"), '\n'), metric("target_count") + 1);
}

TEST_F(Walkthrough, ShipsInEnglishBay) {
    SKIP_WITHOUT_REAL_DATA();
    driver_.open("preset:tops");
    driver_.answering(real_data("sar/radarsat1/english_bay.mat"), [&] { driver_.press(Qt::Key_O); });
    EXPECT_THAT(driver_.banner(), testing::HasSubstr("these are missing"));
    for (const auto& [name, text] : {std::pair{"carrier", "5.3GHz"},
                                     {"sample-rate", "32.317MHz"},
                                     {"prf", "1256.98Hz"},
                                     {"pulse-length", "41.75us"},
                                     {"chirp-rate", "-0.72135e12"},
                                     {"speed", "7062"},
                                     {"near-range", "990384"}}) {
        driver_.type(name, text);
    }
    driver_.settle();
    const Pixel ship = driver_.result().layer("image").statistics.peak;
    driver_.use_menu({"Send", "Detect"});
    driver_.illustrate("real-ships");
    EXPECT_NEAR(figure(driver_.result(), 0, "row"), ship.row, 3);
    EXPECT_NEAR(figure(driver_.result(), 0, "column"), ship.column, 3);
}

TEST_F(Walkthrough, ALessonInClass) {
    const int usual_height = driver_.view().fontMetrics().height();
    driver_.use_menu({"Lessons", "CFAR: Target masking"});
    driver_.press(Qt::Key_PageDown, {});
    driver_.press(Qt::Key_F11, {});
    EXPECT_GT(driver_.view().fontMetrics().height(), 1.3 * usual_height);
    EXPECT_FALSE(driver_.part<QTableView>().isVisible());

    driver_.type("rank", "99");
    driver_.settle();
    EXPECT_THAT(driver_.banner(), testing::HasSubstr("give 1 to 32"));
    driver_.illustrate("walk-lesson");
    driver_.press(Qt::Key_Z);
    EXPECT_EQ(driver_.banner(), "");
    EXPECT_EQ(metric("misses"), 0);
    driver_.type("rank", "32");
    driver_.settle();
    EXPECT_EQ(metric("misses"), 1);
    const double alpha = metric("alpha");

    driver_.answering(folder_ / "class", [&] { driver_.press(Qt::Key_S); });
    driver_.press(Qt::Key_F11, {});
    EXPECT_EQ(driver_.view().fontMetrics().height(), usual_height);
    driver_.open("preset:fault");
    const ScratchFolder elsewhere;
    std::filesystem::rename(folder_ / "class.toml", elsewhere / "class.toml");
    driver_.answering(elsewhere / "class.toml", [&] { driver_.press(Qt::Key_O); });
    EXPECT_EQ(metric("alpha"), alpha);
    EXPECT_EQ(metric("misses"), 1);
}

} // namespace

} // namespace phasor::test
