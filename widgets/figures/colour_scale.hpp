#pragma once

#include "core/workbench/parameter.hpp"

#include <QImage>
#include <QStringList>

#include <cmath>

namespace phasor {

struct Layer;

enum class Stretch : std::uint8_t { linear, square_root, asinh, logarithmic };

QStringList stretch_names();
QStringList colour_map_names();
/// The map that suits a kind of values.
QString colour_map_for(const Layer& layer);

/// How values become colours. The map and the stretch are folded into one table, which every way of drawing reads.
class ColourScale {
public:
    static constexpr int table_side = 256;

    ColourScale();

    void set_look(const QString& colour_map, Stretch stretch);

    [[nodiscard]] Stretch stretch() const { return stretch_; }
    /// `table_side` rows of `table_side` colours, evenly spaced between the limits.
    [[nodiscard]] const QImage& table() const { return table_; }
    /// Table entries per unit of value.
    [[nodiscard]] float entries_per_unit() const;
    [[nodiscard]] QRgb colour(float value) const;
    /// The value that lies a share of the way up the colour bar.
    [[nodiscard]] double value_at(double share) const;

    Range limits{0, 1};
    float ceiling = HUGE_VALF; ///< what is above it is not drawn

    /// For pixels that are NaN.
    static constexpr QRgb blank = qRgb(46, 50, 58);

private:
    Stretch stretch_ = Stretch::linear;
    QImage table_;
};

/// Limits that hold `share` of a layer's pixels; 1 gives its extremes.
Range central_limits(const Layer& layer, double share);

inline constexpr double default_share = 0.999;

} // namespace phasor
