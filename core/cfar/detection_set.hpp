#pragma once

#include "core/cfar/detector.hpp"

#include <algorithm>

namespace phasor::cfar {

/// Detected cells, which can be looked up by place.
class DetectionSet {
public:
    DetectionSet(std::vector<Detection> cells, Shape map, bool wraps)
        : cells_(std::move(cells)), map_(map), wraps_(wraps) {
        std::ranges::sort(cells_, {}, &DetectionSet::place);
    }

    [[nodiscard]] const std::vector<Detection>& cells() const { return cells_; }
    [[nodiscard]] Shape map() const { return map_; }
    [[nodiscard]] bool wraps() const { return wraps_; }

    /// The shorter way round, where rows wrap.
    [[nodiscard]] int rows_between(int from, int to) const {
        return wraps_ ? static_cast<int>(std::remainder(to - from, map_.rows)) : to - from;
    }

    /// Calls `visit(index)` for the cells within `reach` of a place.
    template <class Visit>
    void for_each_near(Pixel centre, Pixel reach, Visit visit) const {
        const int rows = wraps_ ? lesser(2 * reach.row + 1, map_.rows) : 2 * reach.row + 1;
        for (int step = 0; step < rows; ++step) {
            int row = centre.row - reach.row + step;
            row = wraps_ ? wrapped(row % map_.rows, map_.rows) : row;
            const std::pair last(row, centre.column + reach.column);
            for (auto cell = std::ranges::lower_bound(cells_, std::pair(row, centre.column - reach.column), {},
                                                      &DetectionSet::place);
                 cell != cells_.end() && place(*cell) <= last; ++cell) {
                visit(static_cast<std::size_t>(cell - cells_.begin()));
            }
        }
    }

private:
    static std::pair<int, int> place(const Detection& detection) { return {detection.cell.row, detection.cell.column}; }

    std::vector<Detection> cells_;
    Shape map_;
    bool wraps_;
};

} // namespace phasor::cfar
