#pragma once

#include "core/base/units.hpp"
#include "core/base/value.hpp"
#include "core/sar/analysis/chip.hpp"

#include <optional>

namespace phasor::sar {

inline constexpr int cut_oversampling = 32;
inline constexpr int counted_side_lobes = 10;

/// A place in a chip, or a step from one place to another.
struct Point {
    double row = 0;
    double column = 0;

    friend Point operator+(Point a, Point b) { return {a.row + b.row, a.column + b.column}; }
    friend Point operator*(Point a, double b) { return {a.row * b, a.column * b}; }
};

/// Along one line of side lobes. Distances are along it, in columns' widths for range, and rows' for azimuth.
struct LobeFigures {
    double pslr_db;
    double islr_db;
    double width; ///< at half power
    Range main_lobe;
    double slope = 0; ///< pixels across that axis, for each along it
    Point to_null;    ///< from the peak
    bool is_cut_off = false;
    // The cut, from its peak.
    std::vector<double> distances;
    std::vector<double> levels_db;
};

struct Lobes {
    Point peak;
    std::optional<LobeFigures> range; ///< empty if it has no null
    std::optional<LobeFigures> azimuth;
    Point reach; ///< how far from the peak the side lobes that count lie
};

/// Of the target in the middle of the chip. `shear` is the likely slope in range. Without the squint's cosine,
/// that is found from the side lobes.
Lobes measure_lobes(const Chip& chip, double shear, std::optional<double> squint_cosine);

/// Zero outside the chip.
double power_in(const Chip& chip, Point place);

} // namespace phasor::sar
