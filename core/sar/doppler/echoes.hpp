#pragma once

#include "core/sar/model/radar.hpp"

namespace phasor::sar {

/// The echoes on the host, as one guess at the radar would read them.
struct Echoes {
    Radar radar;
    const Complex<float>* samples;
    bool is_conjugated = false; ///< as by swapping I and Q; whoever reads a pulse allows for it

    [[nodiscard]] const Complex<float>* pulse(int index) const { return samples + radar.echoes.index(index, 0); }
};

/// `count` rows spread evenly over the first `rows`.
inline int spread_row(std::size_t index, int count, int rows) {
    return static_cast<int>((static_cast<double>(index) + 0.5) * rows / count);
}

} // namespace phasor::sar
