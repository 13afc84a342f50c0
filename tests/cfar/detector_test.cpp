#include "core/base/random.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/checks.hpp"

#include <algorithm>
#include <numeric>

namespace phasor::test {
namespace {

using namespace cfar;

constexpr std::array kinds{Kind::os, Kind::ca, Kind::go, Kind::so};

/// The textbook way: list the window's cells, then sort or sum them.
double plain_threshold(const HostArray& map, const Request& request, Pixel cell) {
    const auto [guard, reach, spacing, wraps] = request.stencil;
    std::array<std::vector<double>, 2> halves;
    for (int y = -reach.row; y <= reach.row; ++y) {
        for (int x = -reach.column; x <= reach.column; ++x) {
            int row = cell.row + y * spacing.row;
            row = wraps ? (row + map.shape.rows) % map.shape.rows : row;
            const int column = cell.column + x * spacing.column;
            if ((std::abs(y) > guard.row || std::abs(x) > guard.column) && map.shape.holds(row, column) &&
                !std::isnan(map.numbers.data()[map.shape.index(row, column)])) {
                halves.at(std::pair(x, y) < std::pair(0, 0) ? 0 : 1)
                    .push_back(map.numbers.data()[map.shape.index(row, column)]);
            }
        }
    }
    std::vector<double> all = halves[0];
    all.insert(all.end(), halves[1].begin(), halves[1].end());
    const auto count = static_cast<int>(all.size());
    if (count == 0) {
        return NAN;
    }
    const auto mean = [](const std::vector<double>& cells) {
        return std::reduce(cells.begin(), cells.end()) / static_cast<double>(cells.size());
    };
    const int rank = std::max(1, static_cast<int>(std::lround(1.0 * request.rank * count / request.stencil.cells())));
    const Kind kind = request.kind != Kind::os && count < request.stencil.cells() ? Kind::ca : request.kind;
    static std::map<std::tuple<Kind, int, int, double>, double> factors;
    double& alpha = factors[{kind, count, rank, request.pfa}];
    alpha = alpha > 0 ? alpha : threshold_factor({kind, count, rank, 1}, request.pfa);
    std::ranges::sort(all);
    const auto [smaller, larger] = std::minmax({mean(halves[0]), mean(halves[1])});
    return alpha * std::array{all[rank - 1], mean(all), larger, smaller}.at(static_cast<std::size_t>(kind));
}

/// Noise with a 100 dB target. The second kind is in whole numbers, so full of ties; the third has NaN cells too.
HostArray awkward_map(Shape shape, int kind) {
    HostArray map(shape, false);
    Random random(shape.size(), kind);
    for (float& cell : std::span(map.numbers.data(), shape.size())) {
        cell = -std::log(static_cast<float>(random.uniform())) * (random.uniform() < 0.02 ? 12.0F : 1.0F);
        cell = kind == 2 && random.uniform() < 0.04 ? NAN : kind > 0 ? std::floor(2 * cell) : cell;
    }
    map.numbers.data()[shape.size() / 2 + 3] = 1e10;
    return map;
}

class Detectors : public BackendTest {
protected:
    static void expect_plain_result(Shape shape, const Stencil& stencil, int kind_of_map) {
        const HostArray map = awkward_map(shape, kind_of_map);
        const auto detector = make_detector();
        detector->load(map);
        for (const Kind kind : kinds) {
            const Request request{kind, stencil, stencil.cells() * (3 - kind_of_map) / 4 + 1, 1, 0.01};
            const Design design = design_detector(request, {shape, 1, {}, kind_of_map == 2});
            const auto mask = std::get<std::vector<std::uint8_t>>(detector->mask(design)->to_host());
            const Thresholds both = detector->thresholds(design);
            const auto thresholds = std::get<std::vector<float>>(both.levels->to_host());
            EXPECT_TRUE(std::get<std::vector<std::uint8_t>>(both.mask->to_host()) == mask);
            int wrong_decisions = 0;
            int wrong_thresholds = 0;
            for (std::size_t index = 0; index < shape.size(); index += stencil.cells() > 1000 ? 97 : 1) {
                const double exact = plain_threshold(map, request, shape.pixel(index));
                wrong_decisions += (map.numbers.data()[index] > exact) != (mask[index] == 1) ? 1 : 0;
                wrong_thresholds += std::abs(thresholds[index] - exact) <= 1e-6 * exact ||
                                            (std::isnan(exact) && std::isnan(thresholds[index]))
                                        ? 0
                                        : 1;
            }
            EXPECT_EQ(wrong_decisions, 0)
                << "detector " << static_cast<int>(kind) << ", " << stencil.cells() << " cells";
            EXPECT_EQ(wrong_thresholds, 0)
                << "detector " << static_cast<int>(kind) << ", " << stencil.cells() << " cells";
            EXPECT_GT(std::ranges::count(mask, 1), 0);
        }
    }
};
ON_BOTH_BACKENDS(Detectors);

TEST_P(Detectors, EqualAPlainSortOrSum) {
    for (const int kind_of_map : {0, 1, 2}) {
        expect_plain_result({11, 797}, {{0, 2}, {0, 18}}, kind_of_map);
        expect_plain_result({1, 37}, {{0, 0}, {0, 1}}, kind_of_map);
        expect_plain_result({3, 301}, {{0, 1}, {0, 30}, {1, 3}}, kind_of_map);
        expect_plain_result({67, 33}, {{1, 0}, {9, 0}, {2, 1}}, kind_of_map);
        expect_plain_result({13, 401}, {{2, 2}, {6, 10}}, kind_of_map);
        expect_plain_result({101, 391}, {{1, 0}, {2, 2}, {2, 3}, false}, kind_of_map);
        expect_plain_result({35, 41}, {{2, 1}, {2, 4}, {1, 1}, false}, kind_of_map);
        expect_plain_result({35, 41}, {{1, 3}, {4, 3}}, kind_of_map);
    }
}

TEST_P(Detectors, AndForRandomSizesAndWindows) {
    Random random(4);
    const auto up_to = [&](int most) { return static_cast<int>(random.uniform(0, most + 1)); };
    for (int trial = 0; trial < 24; ++trial) {
        const bool is_flat = trial % 3 == 0;
        const Pixel guard{is_flat ? 0 : up_to(2), up_to(3)};
        const Stencil stencil{guard,
                              {guard.row + (is_flat ? 0 : up_to(3)), guard.column + 1 + up_to(is_flat ? 24 : 12)},
                              {1 + up_to(1), trial % 4 == 1 ? 2 : 1},
                              trial % 2 == 0};
        SCOPED_TRACE(trial);
        expect_plain_result({2 * stencil.halo().row + 1 + up_to(20), 2 * stencil.halo().column + 30 + up_to(400)},
                            stencil, up_to(2));
    }
}

TEST_P(Detectors, AlsoWithAWindowTooLargeForATile) {
    expect_plain_result({251, 263}, {{19, 19}, {20, 20}, {6, 6}}, 0);
}

TEST(ThresholdFactors, MatchThoseSolvedAtFiftyDigits) {
    for (const auto& [cells, rank, pfa, exact] :
         {std::tuple{16, 12, 1e-3, std::array{7.42141131414908, 8.63882441695187, 7.48731344881948, 12.5997154515332}},
          {32, 24, 1e-4, {8.58014304069906, 10.6726858292264, 9.6307121747942, 13.6305177154553}},
          {64, 48, 1e-6, {11.9802113579833, 15.4200166881101, 14.3513430576768, 18.2984065217947}}}) {
        for (const Kind kind : kinds) {
            EXPECT_NEAR(threshold_factor({kind, cells, rank, 1}, pfa), exact.at(static_cast<std::size_t>(kind)), 1e-11);
        }
    }
}

TEST(ThresholdFactors, ForSummedChannelsMatchTheClosedFormOfCa) {
    for (const int looks : {2, 14, 300}) {
        for (const int cells : {1, 2, 32, 2000}) {
            for (const double pfa : {0.5, 1e-4, 1e-15}) {
                const double b = threshold_factor({Kind::ca, cells, 1, looks}, pfa) / cells;
                double sum = 0;
                for (int j = 0, n = cells * looks; j < looks; ++j) {
                    sum += std::exp(std::lgamma(n + j) - std::lgamma(n) - std::lgamma(j + 1) + j * std::log(b) -
                                    (n + j) * std::log1p(b));
                }
                EXPECT_NEAR(sum / pfa, 1, 1e-5) << looks << " looks, " << cells << " cells, " << pfa;
            }
        }
    }
}

TEST(ThresholdFactors, AreFoundAtEveryRank) {
    for (const int looks : {1, 3, 64}) {
        for (const auto& [cells, rank] : {std::pair{1, 1}, {2, 1}, {2, 2}, {248, 1}, {248, 248}, {5000, 2500}}) {
            for (const double pfa : {0.5, 1e-15}) {
                const Estimator estimator{Kind::os, cells, rank, looks};
                EXPECT_NEAR(NoiseLaw(estimator, pfa).exceedance(threshold_factor(estimator, pfa)) / pfa, 1, 1e-4)
                    << looks << " looks, rank " << rank << " of " << cells << ", " << pfa;
            }
        }
    }
}

} // namespace
} // namespace phasor::test
