#include "app/runs/repeated_run.hpp"
#include "core/device/ranks.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"
#include "tests/support/measurement_set_builder.hpp"

#include <barrier>
#include <cstring>
#include <future>

namespace phasor::test {
namespace {

/// Threads in the place of processes, so that sharing is tested on the GPU too, where there may be no MPI.
class ThreadRank final : public Ranks {
public:
    struct Meeting {
        explicit Meeting(int count) : messages(count), barrier(count) {}
        std::vector<std::string> messages;
        std::barrier<> barrier;
    };

    ThreadRank(Meeting& meeting, int index) : meeting_(meeting), index_(index) {}

    [[nodiscard]] int index() const override { return index_; }
    [[nodiscard]] int count() const override { return static_cast<int>(meeting_.messages.size()); }

    std::vector<std::string> exchange(const std::string& mine) override {
        meeting_.messages[index_] = mine;
        meeting_.barrier.arrive_and_wait();
        std::vector<std::string> all = meeting_.messages;
        meeting_.barrier.arrive_and_wait();
        return all;
    }

    void add_up(std::span<float> numbers) override { add_up_as(numbers); }
    void add_up(std::span<double> numbers) override { add_up_as(numbers); }

private:
    template <class Real>
    void add_up_as(std::span<Real> numbers) {
        const auto all = exchange({reinterpret_cast<const char*>(numbers.data()), numbers.size_bytes()});
        std::ranges::fill(numbers, 0);
        for (const std::string& bytes : all) {
            std::vector<Real> part(numbers.size());
            std::memcpy(part.data(), bytes.data(), numbers.size_bytes());
            std::ranges::transform(numbers, part, numbers.begin(), std::plus());
        }
    }

    Meeting& meeting_;
    int index_;
};

class SharedImaging : public BackendTest {
protected:
    static void expect_as_alone(const std::string& input, std::map<std::string, std::string> changes,
                                double tolerance) {
        constexpr int count = 3;
        changes.insert({{"backend", GetParam()}, {"size", "96"}, {"cell", "100arcsec"}, {"accuracy", "1e-5"}});
        ThreadRank::Meeting meeting(count);
        std::vector<std::future<Result>> ranks;
        ranks.reserve(count);
        for (int index = 0; index < count; ++index) {
            ranks.push_back(std::async(std::launch::async, [&, index] {
                ThreadRank rank(meeting, index);
                Progress progress;
                const auto engine = find_engine("radio").make();
                Result result = run_repeatedly(*engine, radio_settings(input, changes).shared_by(rank), 1, progress);
                engine->check(result, progress);
                return result;
            }));
        }
        const Result alone = run("radio", input, changes, false);
        for (std::future<Result>& rank : ranks) {
            const Result shared = rank.get();
            EXPECT_LT(relative_error(pixels_of(*shared.layers[0].raster), pixels_of(*alone.layers[0].raster)),
                      tolerance);
            EXPECT_EQ(shared.input_summary, alone.input_summary);
            EXPECT_EQ(measured(shared, "samples"), measured(alone, "samples"));
            EXPECT_LT(measured(shared, "error"), 1e-5);
        }
    }
};
ON_BOTH_BACKENDS(SharedImaging);

TEST_P(SharedImaging, ThreeRanksMakeTheImageOfOne) {
    const std::map<std::string, std::string> scene{{"times", "6"},   {"duration", "1h"},    {"sky", "field"},
                                                   {"sources", "4"}, {"sky-width", "2deg"}, {"noise", "1Jy"}};
    expect_as_alone("simulation", scene, 2e-5);

    const ScratchFolder folder;
    const std::string file = folder / "track.uvfits";
    image("simulation", scene).writers.at(".uvfits")(file);
    expect_as_alone(file, {{"weighting", "briggs"}}, 2e-5);
    expect_as_alone(file, {{"start-time", "35min"}, {"weighting", "uniform"}},
                    2e-5); // which leaves the first rank nothing
    expect_as_alone(file, {{"deconvolve", "clean"}}, 2e-3);
}

TEST_P(SharedImaging, RanksMayOutnumberTheRows) {
    const ScratchFolder folder;
    MeasurementSetBuilder{.windows = {{{1e9, 1.1e9}, {9, 12}}}, .rows = {{.values = {1, 3}, .weights = {1, 1}}}}.write(
        folder / "one.ms");
    expect_as_alone(folder / "one.ms", {}, 2e-5);
}

} // namespace

} // namespace phasor::test
