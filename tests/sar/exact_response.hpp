#pragma once

#include "core/sar/simulator/simulator.hpp"

#include <complex>

namespace phasor::test {

/// A point target's response as a sum over the pulses that light it, each compressed to a sinc at its exact range. It
/// shares nothing with the focusers.
class ExactResponse {
public:
    struct Cut {
        double pslr_db;
        double width; ///< at half power, in metres
    };

    /// The target's place counts from the middle of the burst that sees it.
    ExactResponse(const sar::Radar& radar, sar::PointTarget target);

    /// So many metres from the target.
    [[nodiscard]] std::complex<double> at(double range, double along_track) const;
    /// Along the line of sight, and across it.
    [[nodiscard]] Cut range_cut() const;
    [[nodiscard]] Cut azimuth_cut() const;

private:
    [[nodiscard]] Cut cut(double angle, double to_null) const;
    [[nodiscard]] double angle_of(double ahead) const { return std::atan2(ahead, range_); }

    double wavelength_;
    double resolution_;
    double range_;
    std::vector<double> aheads_; ///< of the radar, for each pulse
};

} // namespace phasor::test
