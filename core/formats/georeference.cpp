#include "core/formats/georeference.hpp"

namespace phasor {

std::vector<ControlPoint> own_control_points(const Georeference& map) {
    std::vector<ControlPoint> points = map.control_points;
    for (ControlPoint& point : points) {
        point.column = (point.column - map.transform[0]) / map.transform[1];
        point.row = (point.row - map.transform[3]) / map.transform[5];
    }
    return points;
}

Alignment alignment(const PlainFrame& first, const PlainFrame& second, Shape shape) {
    if (!first.map || !second.map || !first.map->control_points.empty() || !second.map->control_points.empty()) {
        return Alignment::same;
    }
    const auto& a = first.map->transform;
    const auto& b = second.map->transform;
    // Tools differ by half a pixel on where a grid's corner is.
    const double tolerance = 0.6 * std::hypot(std::hypot(a[1], a[4]), std::hypot(a[2], a[5]));
    const auto corners_meet = [&](bool reversed) {
        bool meet = true;
        for (const auto [row, column] : {Pixel{0, 0}, {shape.rows, 0}, {0, shape.columns}}) {
            const int other_row = reversed ? shape.rows - row : row;
            meet = meet && std::hypot(a[0] - b[0] + (a[1] - b[1]) * column + a[2] * row - b[2] * other_row,
                                      a[3] - b[3] + (a[4] - b[4]) * column + a[5] * row - b[5] * other_row) < tolerance;
        }
        return meet;
    };
    return corners_meet(false) ? Alignment::same : corners_meet(true) ? Alignment::rows_reversed : Alignment::different;
}

} // namespace phasor
