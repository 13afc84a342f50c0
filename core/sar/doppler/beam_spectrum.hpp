#pragma once

#include "core/sar/doppler/echoes.hpp"

#include <array>

namespace phasor::sar {

/// The echoes' power by Doppler over one PRF, as seen from a beam that is steered at some rate.
class BeamSpectrum {
public:
    BeamSpectrum(const Echoes& echoes, double rate);

    /// Half a PRF from a centroid, where the true beam leaves the least. It is over the mean.
    [[nodiscard]] double opposite(double centroid) const;
    /// How many PRFs from a centroid a beam could lie, and still hold the echoes as well as any.
    [[nodiscard]] double leeway(double centroid, double beam_bandwidth) const;
    /// The least power over the mean. With the true rate, there is a gap outside the beam.
    [[nodiscard]] double floor() const;
    /// As a whole scene makes it, and a target or two do not.
    [[nodiscard]] bool is_broad() const;

private:
    static constexpr int bins = 32;

    double prf_;
    std::array<double, bins> powers_{};
};

} // namespace phasor::sar
