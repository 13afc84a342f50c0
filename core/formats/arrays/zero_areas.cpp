#include "core/formats/arrays/zero_areas.hpp"

#include "core/base/units.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace phasor {
namespace {

/// Of the zeros along a row that make an area.
constexpr int shortest_run = 4;
constexpr double least_share_left = 0.1;
constexpr double most_stray_share = 0.01;

/// Zeros from column `first` up to `end`.
struct Run {
    int row;
    int first;
    int end;

    [[nodiscard]] int length() const { return end - first; }
    [[nodiscard]] bool meets_an_edge(Shape shape) const { return first == 0 || end == shape.columns; }
};

/// Keeps the runs that `is_area` accepts, and counts the other zeros.
class ZeroAreas {
public:
    template <class Test>
    ZeroAreas(const HostArray& array, Test is_area) {
        const std::ptrdiff_t parts = array.parts();
        for (int row = 0; row < array.shape.rows; ++row) {
            const float* line = array.numbers.data() + array.shape.index(row, 0) * parts;
            for (int first = 0, end = 0; first < array.shape.columns; first = ++end) {
                while (end < array.shape.columns && line[end * parts] == 0 && line[(end + 1) * parts - 1] == 0) {
                    ++end;
                }
                if (const Run run{row, first, end}; end > first && is_area(run)) {
                    runs_.push_back(run);
                    in_areas_ += run.length();
                } else {
                    strays_ += run.length();
                }
            }
        }
    }

    bool blank_if_clear(HostArray& array) const {
        const auto rest = static_cast<double>(array.shape.size() - in_areas_);
        if (in_areas_ < shortest_run || rest < least_share_left * static_cast<double>(array.shape.size()) ||
            static_cast<double>(strays_) > most_stray_share * rest) {
            return false;
        }
        for (const Run& run : runs_) {
            std::fill_n(array.numbers.data() + array.shape.index(run.row, run.first) * array.parts(),
                        run.length() * array.parts(), no_value);
        }
        array.notes.push_back(
            fmt::format("{} zeros around the edges or in patches were taken as no data", format_count(in_areas_)));
        return true;
    }

private:
    std::vector<Run> runs_;
    std::size_t in_areas_ = 0;
    std::size_t strays_ = 0;
};

} // namespace

bool blank_zero_areas_of_map(HostArray& map) {
    const auto is_area = [&](Run run) { return run.length() >= shortest_run || run.meets_an_edge(map.shape); };
    return ZeroAreas(map, is_area).blank_if_clear(map);
}

void blank_zero_areas_of_phase(HostArray& phase, float period) {
    constexpr float least_step = 0.048F; // cycles
    // 1 for a steep step to this pixel, -1 for a gentle one, and 0 if it is not there.
    const auto steepness = [&](int row, int column) {
        const bool is_inside = column >= 0 && column < phase.shape.columns;
        const float value = is_inside ? phase.numbers.data()[phase.shape.index(row, column)] : no_value;
        return std::isnan(value) ? 0 : std::abs(std::remainder(value / period, 1.0F)) >= least_step ? 1 : -1;
    };
    int steep_over_gentle = 0;
    const ZeroAreas areas(phase, [&](Run run) {
        if (run.length() < shortest_run) {
            return false;
        }
        const int steep_sides = steepness(run.row, run.first - 1) + steepness(run.row, run.end);
        steep_over_gentle += steep_sides;
        return steep_sides >= 0 || run.meets_an_edge(phase.shape);
    });
    if (steep_over_gentle > 0) {
        areas.blank_if_clear(phase);
    }
}

} // namespace phasor
