#pragma once

#include "core/radio/sources/found_source.hpp"

namespace phasor::radio {

/// A source in the sky's own terms: angles are in radians, and count from north at the source.
struct SourceOnSky {
    /// Standard deviations that the image's noise causes. NaN for what is not measured, as a point's size.
    struct Errors {
        double flux;
        double peak;
        double east;
        double north;
        Beam widths;
    };

    SkyPosition position;
    Beam widths;
    Errors errors;
};

SourceOnSky on_the_sky(const FoundSource& source, const GaussianShape& beam, const SkyFrame& frame);

} // namespace phasor::radio
