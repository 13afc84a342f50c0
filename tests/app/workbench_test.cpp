#include "app/files/recipes.hpp"
#include "app/files/saved_work.hpp"
#include "app/runs/history.hpp"
#include "app/runs/sweep.hpp"
#include "core/formats/table_file.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"

namespace phasor::test {
namespace {

using testing::ElementsAre;

TEST(History, JoinsADragAndWalksBackAndForth) {
    History history;
    Recipe recipe{"cfar", "Noise", "simulation"};
    History::Clock::time_point now;
    const auto set = [&](const char* name, const std::string& text, int milliseconds) {
        recipe.parameters[name] = text;
        history.record(recipe, {}, now += std::chrono::milliseconds(milliseconds));
    };
    history.record(recipe, {}, now);
    set("rank", "10", 5000);
    set("rank", "11", 50);
    set("rank", "12", 50);
    set("guard", "3", 50);
    set("guard", "4", 5000);
    std::vector<std::string> changes;
    std::ranges::transform(history.entries(), std::back_inserter(changes), &History::Entry::change);
    EXPECT_THAT(changes, ElementsAre("Noise", "rank 12", "guard 3", "guard 4"));

    EXPECT_EQ(history.undo().value_or(Recipe()).parameters.at("guard"), "3");
    EXPECT_EQ(history.undo().value_or(Recipe()).parameters.size(), 1);
    EXPECT_EQ(history.redo().value_or(Recipe()).parameters.at("guard"), "3");
    history.set_pinned(2, true);
    for (int seed = 0; seed < 300; ++seed) {
        set("seed", std::to_string(seed), 5000);
    }
    EXPECT_FALSE(history.redo());
    EXPECT_EQ(history.entries().size(), History::most_unpinned + 1);
    EXPECT_EQ(history.entries().front().change, "rank 12");
}

TEST(Sweeps, TakeListsAndRanges) {
    EXPECT_EQ(parse_sweep_axis(find_engine("radio").description, "declination", "-26:42:11, -30:00:00").values.size(),
              2);
    const auto values = [](const char* engine, const char* name, const char* text) {
        return parse_sweep_axis(find_engine(engine).description, name, text).values;
    };
    EXPECT_THAT(values("radio", "facets", "1:64:3"), ElementsAre("1", "36", "64"));
    EXPECT_THAT(values("radio", "cell", " 10arcsec, 1 arcmin,"), ElementsAre("10arcsec", "1 arcmin"));
    EXPECT_THAT(values("cfar", "pfa", "1e-6:1e-2:3"), ElementsAre("1e-6", "1e-4", "0.01"));
    EXPECT_THAT(values("cfar", "guard", "1,2; 3"), ElementsAre("1,2", "3"));
    EXPECT_FAILS_SAYING(values("radio", "facets", "1, 5"), "a square number");
    EXPECT_FAILS_SAYING(values("radio", "facets", "1:4"), "FIRST:LAST:COUNT");
    EXPECT_FAILS_SAYING(values("radio", "facet", "1"), "there is no parameter");
}

TEST(Sweeps, GoOnPastAFailureAndFindTheFrontier) {
    const Sweep sweep{open_recipe("preset:masking", ""), {{"rank", {"8", "40", "24"}}, {"pfa", {"1e-3", "1e-6"}}}};
    std::vector<SweepPoint> points;
    Progress progress;
    run_sweep(sweep, 1, progress, [&](const SweepPoint& point) { points.push_back(point); });
    ASSERT_EQ(points.size(), 6);
    EXPECT_THAT(points[2].failure, testing::HasSubstr("give 1 to 32"));
    EXPECT_THAT(frontier(points, {.name = "requested_pfa"}, {.name = "pd", .more_is_better = true}), ElementsAre(5, 4));
    EXPECT_THAT(csv_text(sweep_table(sweep, points)),
                testing::ContainsRegex("^rank,pfa,compute_ms,.*\n40,0.001,,+\"rank: 40 [^\n]*\"\n"));
}

TEST(Tables, KeepTextAsText) {
    EXPECT_EQ(csv_text({.columns = {{"a"}, {"b"}}, .rows = {{"=1+1", -2.5}, {"say \"hi\", twice", NAN}}}),
              "a,b\n'=1+1,-2.5\n\"say \"\"hi\"\", twice\",\n");
}

TEST(SavedWork, MovesWithItsFilesAndBecomesACommandLine) {
    const ScratchFolder folder;
    std::filesystem::create_directories(folder / "old/data");
    const Recipe recipe{"unwrap",
                        "It's \"mine\"\n",
                        folder.write("old/data/phase.npy", ""),
                        {{"mask", folder.write("old/none", "")}, {"reference", "3, 4"}, {"levels", "9"}}};
    save_recipe(folder / "old/work.toml", recipe);
    std::filesystem::rename(folder / "old", folder / "new");
    const Recipe opened = open_recipe(folder / "new/work.toml", "");
    EXPECT_EQ(opened.title, recipe.title);
    EXPECT_EQ(opened.input, folder / "new/data/phase.npy");
    EXPECT_TRUE(std::filesystem::equivalent(opened.parameters.at("mask"), folder / "new/none"));
    EXPECT_EQ(
        command_line({"unwrap", "", "/a b/it's.npy", {{"reference", "3, 4"}, {"levels", "9"}, {"method", "flow"}}}),
        "phasor-cli unwrap '/a b/it'\\''s.npy' --reference '3, 4'");
}

} // namespace
} // namespace phasor::test
