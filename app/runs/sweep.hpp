#pragma once

#include "app/runs/engines.hpp"
#include "app/runs/sweep_axis.hpp"
#include "core/device/ranks.hpp"

#include <functional>

namespace phasor {

struct Sweep {
    Recipe recipe;
    std::vector<SweepAxis> axes; ///< one or two

    /// Points by the first axis and the second.
    [[nodiscard]] Shape shape() const;
    [[nodiscard]] Recipe recipe_at(Pixel place) const;
};

/// Throws a UsageError if a swept parameter would have no effect.
void require_effective(const Sweep& sweep);

inline constexpr std::string_view time_metric = "compute_ms";

struct SweepPoint {
    Pixel place;
    std::vector<Metric> metrics; ///< with the time first
    std::string failure;         ///< why it has none

    /// NaN if it has no such metric.
    [[nodiscard]] double value(std::string_view name) const;
};

/// Runs and checks each point `repeat` times over. One that fails is reported, and the rest go on. Ranks take turns.
void run_sweep(const Sweep& sweep, int repeat, Progress& progress,
               const std::function<void(const SweepPoint&)>& finished, const Ranks& ranks = Ranks::alone());

/// The points of all ranks, in their order. Their metrics have only names and values.
std::vector<SweepPoint> gathered(const std::vector<SweepPoint>& points, Ranks& ranks);

/// Every metric that some point has.
std::vector<Metric> metrics_of(const std::vector<SweepPoint>& points);

Table sweep_table(const Sweep& sweep, const std::vector<SweepPoint>& points);

/// The points that no other beats in both metrics, from the best `x` to the best `y`.
std::vector<std::size_t> frontier(const std::vector<SweepPoint>& points, const Metric& x, const Metric& y);

} // namespace phasor
