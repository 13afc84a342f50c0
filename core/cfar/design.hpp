#pragma once

#include "core/cfar/noise_law.hpp"
#include "core/workbench/settings.hpp"

namespace phasor::cfar {

/// What a detector is asked to be.
struct Request {
    Kind kind;
    Stencil stencil;
    int rank;
    int looks;
    double pfa;

    [[nodiscard]] Estimator estimator() const { return {kind, stencil.cells(), rank, looks}; }
};

/// What is known about a map.
struct MapFacts {
    Shape shape;
    int looks = 1;
    Pixel spacing{1, 1}; ///< at which its cells are independent
    bool has_blanks = false;
    bool rows_are_doppler = false;
    bool range_wraps = false;
};

/// Throws a UsageError that gives the allowed values, if the window or the rank does not fit.
Request request_from(const Settings& settings, const MapFacts& map);

/// A request with its threshold factors.
struct Design {
    Kind kind;
    Stencil stencil;
    Factor whole;
    std::vector<Factor> partial; ///< only the counts that can occur are filled
    bool range_wraps = false;    ///< a lobe that leaves by one end of a row comes in at the other, and is no target

    /// `resident` is `partial`, where the device can read it.
    [[nodiscard]] Rule rule(const Factor* resident) const;
};

Design design_detector(const Request& request, const MapFacts& map);

/// Its threshold is an estimate of the mean noise that other targets do not disturb.
Design design_noise_meter(const Request& request);

} // namespace phasor::cfar
