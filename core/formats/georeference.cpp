#include "core/formats/georeference.hpp"

#include <algorithm>
#include <complex>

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
        return {};
    }
    const auto& a = first.map->transform;
    const auto& b = second.map->transform;
    // Places on the map, and the steps from column to column and from row to row.
    using Vector = std::complex<double>;
    const Vector across(a[1], a[4]);
    const Vector down(a[2], a[5]);
    Vector other_corner(b[0], b[3]);
    Vector other_across(b[1], b[4]);
    Vector other_down(b[2], b[5]);
    const auto cosine = [](Vector one, Vector other) { return std::cos(std::arg(one) - std::arg(other)); };
    Alignment lie{.is_transposed = std::abs(cosine(across, other_down)) > std::abs(cosine(across, other_across))};
    if (lie.is_transposed) {
        std::swap(other_across, other_down);
    }
    const auto reverse_if_opposed = [&](Vector step, Vector& other_step, double count) {
        const bool is_opposed = cosine(step, other_step) < 0;
        if (is_opposed) {
            other_corner += count * other_step;
            other_step = -other_step;
        }
        return is_opposed;
    };
    lie.rows_reversed = reverse_if_opposed(down, other_down, shape.rows);
    lie.columns_reversed = reverse_if_opposed(across, other_across, shape.columns);
    Vector gap = Vector(a[0], a[3]) - other_corner;
    if (first.x.unit == "deg" || second.x.unit == "deg") { // longitudes may count from -180 or from 0
        gap.real(std::remainder(gap.real(), 360));
    }
    // Tools differ by half a pixel on where a grid's corner is.
    const double tolerance = 0.6 * std::hypot(std::abs(across), std::abs(down));
    lie.lies_elsewhere = std::max({std::abs(gap), std::abs(gap + 1.0 * shape.rows * (down - other_down)),
                                   std::abs(gap + 1.0 * shape.columns * (across - other_across))}) >= tolerance;
    return lie;
}

} // namespace phasor
