#include "core/base/random.hpp"
#include "core/unwrap/solver/arc_costs.hpp"
#include "core/unwrap/solver/edges.hpp"
#include "core/unwrap/solver/flow_solver.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/checks.hpp"

#include <complex>
#include <queue>

namespace phasor::test {
namespace {

using namespace unwrap;

/// Few distinct phases and coherences, so that ties abound, with scattered pixels and a bar masked.
Interferogram random_grid(Shape shape, double masked, Random& random) {
    Interferogram input{HostArray(shape, false), HostArray(shape, false)};
    for (std::size_t index = 0; index < shape.size(); ++index) {
        const bool is_masked =
            random.uniform() < masked || (masked > 0.2 && shape.pixel(index).column == shape.columns / 2);
        input.phase.numbers.data()[index] =
            is_masked && index > 0 ? NAN : static_cast<float>(std::floor(random.uniform(-4, 4)) * pi / 4);
        input.coherence->numbers.data()[index] =
            static_cast<float>(std::floor(random.uniform(0, 5)) / 4); // NOLINT(bugprone-unchecked-optional-access)
    }
    return input;
}

/// Prim's way: from each patch's first pixel, always along the best edge that leads to a new one.
std::vector<double> serial_flood(const HostArray& phase, const std::vector<double>& quality, int levels) {
    const Grid grid{phase.shape};
    std::vector<Sample> samples(grid.size(), Sample::make(0, Sample::no_data));
    for (std::size_t index = 0; index < phase.shape.size(); ++index) {
        const auto [row, column] = phase.shape.pixel(index);
        if (const float value = phase.numbers.data()[index]; !std::isnan(value)) {
            samples[grid.index(row, column)] =
                Sample::make(static_cast<int>(std::lround(value / (2 * pi) * turn)),
                             static_cast<int>(std::lround((1 - quality[index]) * (levels - 1))));
        }
    }
    const QualityEdges edges{grid, samples.data(), levels};
    std::vector<double> angles(grid.size(), NAN);
    std::vector<double> unwrapped;
    for (std::size_t index = 0; index < phase.shape.size(); ++index) {
        const auto seed = static_cast<Index>(grid.index(phase.shape.pixel(index).row, phase.shape.pixel(index).column));
        std::priority_queue<std::tuple<Key::Word, Index, double>, std::vector<std::tuple<Key::Word, Index, double>>,
                            std::greater<>>
            queue;
        queue.emplace(0, seed, samples[seed].angle());
        while (!queue.empty()) {
            const auto [key, pixel, angle] = queue.top();
            queue.pop();
            if (!samples[pixel].is_valid() || !std::isnan(angles[pixel])) {
                continue;
            }
            angles[pixel] = angle;
            for (const Index edge : {2 * pixel, 2 * pixel + 1, 2 * pixel - 2, 2 * (pixel - grid.stride()) + 1}) {
                const Index far = grid.far_end(edge);
                const int step = step_between(samples[edge / 2], samples[far]);
                queue.emplace(edges.key(edge / 2, far, edge), far == pixel ? edge / 2 : far,
                              far == pixel ? angle - step : angle + step);
            }
        }
        unwrapped.push_back(angles[seed] * 2 * pi / turn);
    }
    return unwrapped;
}

class Forest : public BackendTest {};
ON_BOTH_BACKENDS(Forest);

TEST_P(Forest, GivesTheCyclesOfTheSerialFlood) {
    Random random(11);
    for (int trial = 0; trial < 240; ++trial) {
        const double largest = trial % 40 == 0 ? 400 : 40;
        const Shape shape{static_cast<int>(random.uniform(1, largest)), static_cast<int>(random.uniform(1, largest))};
        const Interferogram input = random_grid(shape, std::array{0.0, 0.05, 0.35}.at(trial % 3), random);
        const Options options{Method::quality, static_cast<Quality>(trial % 4), 3 + trial % 7 * 2,
                              std::array{2, 5, 1000, 17, 65535}.at(trial % 5)};
        const auto unwrapper = make_unwrapper();
        unwrapper->load(input);
        StageTimer timer;
        Progress progress;
        const std::vector<double> found = pixels_of(*unwrapper->unwrap(options, timer, progress));
        const std::vector<double> exact =
            serial_flood(input.phase, pixels_of(*unwrapper->view(View::quality)), options.levels);
        ASSERT_THAT(found, testing::Pointwise(testing::NanSensitiveDoubleNear(1e-3), exact)) << "trial " << trial;
    }
}

TEST_P(Forest, QualityMeasuresFollowTheirDefinitions) {
    Random random(3);
    Interferogram input{HostArray(Shape{37, 301}, false)};
    const auto phase = [&](int row, int column) -> float& { return input.phase.numbers.data()[row * 301 + column]; };
    std::generate_n(input.phase.numbers.data(), 37 * 301, [&] { return random.uniform(-1.9, 1.9); });
    const auto unwrapper = make_unwrapper();
    unwrapper->load(input);
    for (const int window : {3, 9, 21}) {
        const Pixel centre{16, 257};
        std::array<double, 2> sums{};
        std::array<double, 2> squares{};
        std::complex<double> mean;
        double steepest = 0;
        for (int row = centre.row - window / 2; row <= centre.row + window / 2; ++row) {
            for (int column = centre.column - window / 2; column <= centre.column + window / 2; ++column) {
                mean += std::polar(1.0 / (window * window), 1.0 * phase(row, column));
                for (const int axis : {0, 1}) {
                    const double step =
                        std::remainder(phase(row + axis, column + 1 - axis) - phase(row, column), 2 * pi) / (2 * pi);
                    sums.at(axis) += step / (window * window);
                    squares.at(axis) += step * step / (window * window);
                    steepest = std::max(steepest, std::abs(step));
                }
            }
        }
        const double deviation = std::sqrt(squares[0] - sums[0] * sums[0]) + std::sqrt(squares[1] - sums[1] * sums[1]);
        for (const auto& [quality, exact] : {std::pair{Quality::variance, 1 - deviation},
                                             {Quality::correlation, std::abs(mean)},
                                             {Quality::gradient, 1 - 2 * steepest}}) {
            StageTimer timer;
            Progress progress;
            unwrapper->unwrap({Method::quality, quality, window, 60000}, timer, progress);
            EXPECT_NEAR(unwrapper->view(View::quality)->values_at(std::span(&centre, 1)).front(), exact, 1e-4)
                << window;
        }
    }
}

struct FlowProblem {
    Grid grid;
    std::vector<Arc> arcs;

    FlowProblem(Shape shape, double masked, Random& random) : grid{shape}, arcs(2 * grid.size()) {
        std::vector<bool> valid(grid.size());
        for (std::size_t index = 0; index < shape.size(); ++index) {
            valid[grid.index(shape.pixel(index).row, shape.pixel(index).column)] = random.uniform() >= masked;
        }
        for (Index edge = 0; edge < 2 * grid.size(); ++edge) {
            if (valid[edge / 2] && valid[grid.far_end(edge)]) {
                const auto bias = static_cast<int>(random.uniform(-170, 170));
                arc(edge) = Arc::make(static_cast<int>(std::lround(-bias / 256.0)), bias,
                                      static_cast<int>(random.uniform(1, 50)));
            }
        }
    }

    Arc& arc(Index edge) { return arcs[edge % 2 * grid.size() + edge / 2]; }

    void solve() {
        std::vector<Residue> residues;
        for (auto corner = static_cast<Index>(grid.index(0, 0)); corner < grid.size(); ++corner) {
            if (const int charge = residue_at(arcs.data(), grid, corner); charge != 0) {
                residues.push_back({corner, charge});
            }
        }
        Progress progress;
        balance_residues(grid, arcs.data(), residues, progress);
    }

    /// The edges with data, each of which has `visit(near, far, arc)` called.
    template <class Visit>
    void for_each_edge(Visit visit) {
        for (Index edge = 0; edge < 2 * grid.size(); ++edge) {
            if (arc(edge).weight() > 0) {
                visit(edge / 2, grid.far_end(edge), arc(edge));
            }
        }
    }

    /// Whether each pixel can be given cycles that all edges agree with.
    bool is_integrable() {
        std::vector<std::optional<int>> cycles(grid.size());
        bool agree = true;
        for (Index seed = grid.stride(); seed < grid.size() - grid.stride(); ++seed) {
            std::vector<std::pair<Index, int>> waiting{{seed, cycles[seed].value_or(0)}};
            while (!waiting.empty()) {
                const auto [pixel, count] = waiting.back();
                waiting.pop_back();
                if (std::exchange(cycles[pixel], cycles[pixel].value_or(count))) {
                    agree = agree && cycles[pixel] == count;
                    continue;
                }
                for (const Index edge : {2 * pixel, 2 * pixel + 1, 2 * pixel - 2, 2 * (pixel - grid.stride()) + 1}) {
                    if (arc(edge).weight() > 0) {
                        waiting.push_back(edge / 2 == pixel ? std::pair(grid.far_end(edge), count + arc(edge).cycles())
                                                            : std::pair(edge / 2, count - arc(edge).cycles()));
                    }
                }
            }
        }
        return agree;
    }
};

double cost_at(Arc arc, int cycles) {
    return arc.weight() * std::pow(arc.deviation() + Arc::unit * (cycles - arc.cycles()), 2);
}

TEST(Flow, CostsWhatTheBestOfAllLabellingsDoes) {
    Random random(5);
    for (int trial = 0; trial < 60; ++trial) {
        FlowProblem problem({3, 3}, trial % 2 == 0 ? 0 : 0.15, random);
        problem.solve();
        std::vector<std::tuple<Index, Index, Arc>> edges;
        double found = 0;
        problem.for_each_edge([&](Index near, Index far, Arc arc) {
            edges.emplace_back(near, far, arc);
            found += cost_at(arc, arc.cycles());
        });
        double best = HUGE_VAL;
        std::vector<int> cycles(problem.grid.size());
        for (int labelling = 0; labelling < 390625; ++labelling) { // five values for all but the middle pixel
            for (int pixel = 0, digits = labelling; pixel < 9; digits /= pixel++ == 4 ? 1 : 5) {
                cycles[problem.grid.index(pixel / 3, pixel % 3)] = pixel == 4 ? 0 : digits % 5 - 2;
            }
            double cost = 0;
            for (const auto& [near, far, arc] : edges) {
                cost += cost_at(arc, cycles[far] - cycles[near]);
            }
            best = std::min(best, cost);
        }
        ASSERT_EQ(found, best) << "trial " << trial;
    }
}

/// A flow is optimal exactly when no loop of single changes lowers its cost; Bellman and Ford find any that does.
TEST(Flow, LeavesNoCheaperLoopOnGridsOfManyTiles) {
    Random random(6);
    for (const auto& [shape, masked] :
         {std::pair{Shape{40, 1100}, 0.0}, {{300, 290}, 0.02}, {{150, 270}, 0.3}, {{1, 50}, 0.1}}) {
        FlowProblem problem(shape, masked, random);
        problem.solve();
        EXPECT_TRUE(problem.is_integrable());
        const Index stride = problem.grid.stride();
        std::vector<double> distance(problem.grid.size() + stride + 1);
        bool changed = true;
        for (int round = 0; changed && round < 3000; ++round) {
            changed = false;
            for (Index edge = 0; edge < 2 * problem.grid.size(); ++edge) {
                const Arc arc = problem.arc(edge);
                // The corners on the edge's two sides. Going from the first to the second adds a cycle.
                double& first = distance[edge / 2 + (edge % 2 == 0 ? 1 : stride + 1)];
                double& second = distance[edge / 2 + (edge % 2 == 0 ? stride + 1 : stride)];
                const std::pair before(first, second);
                second = std::min(second, first + cost_at(arc, arc.cycles() + 1) - cost_at(arc, arc.cycles()));
                first = std::min(first, second + cost_at(arc, arc.cycles() - 1) - cost_at(arc, arc.cycles()));
                changed = changed || before != std::pair(first, second);
            }
        }
        EXPECT_FALSE(changed) << shape.rows;
    }
}

} // namespace
} // namespace phasor::test
