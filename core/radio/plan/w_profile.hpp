#pragma once

#include "core/device/ranks.hpp"

#include <span>
#include <vector>

namespace phasor::radio {

/// A weighted sample, in wavelengths.
struct ProbedSample {
    float u;
    float v;
    float w;
    float amplitude; ///< times its weight
};

/// How an image's power is spread over |w|, which says where too few planes do the most good.
class WProfile {
public:
    struct Share {
        double w;
        double power; ///< of the whole
    };

    /// Evenly, for when the samples have not been looked at.
    explicit WProfile(double w_max);
    /// From one in `stride` of this rank's samples, for an image `field` radians wide. All ranks get the same.
    WProfile(std::vector<ProbedSample> probed, double stride, double field, double w_max, Ranks& ranks);

    [[nodiscard]] std::span<const Share> shares() const { return shares_; }
    [[nodiscard]] double w_max() const { return w_max_; }

private:
    double w_max_;
    std::vector<Share> shares_;
};

} // namespace phasor::radio
