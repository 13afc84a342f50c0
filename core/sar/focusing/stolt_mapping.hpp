#pragma once
// A target at the closest range R has the two-dimensional spectrum exp(-4 pi i R across / c), where
//
//     across^2 = (carrier + range frequency)^2 - along^2,    along = c Doppler / 2V.
//
// Resampled to even steps of `across`, that is a plain wave for every R, so nothing is approximated. Doppler also
// scales with carrier + range frequency, which is why the beam's centre is taken out of each frequency separately.

#include "core/base/portable.hpp"

namespace phasor::sar {

struct StoltRow {
    double along; ///< Hz
    double turns; ///< for the whole row
};

/// The arithmetic of each element. Columns are range frequencies throughout.
struct StoltMapping {
    static constexpr int taps = 8;
    static constexpr int kernel_steps = 2048; ///< between two bins

    double carrier;
    double bin_width;
    double chirp_rate;
    double near_delay;
    double reference_delay; ///< of the closest range in the middle column
    double centroid;
    double steering_rate;
    double first_time; ///< of pulse 0
    double pulse_interval;
    double fine_interval; ///< of the resampled pulses
    int bins;             ///< of the echoes: twice their samples, so that few taps interpolate them
    int image_bins;
    int middle_column;
    int pulses;       ///< with a few zeros after them
    int fine_pulses;  ///< the same time, resampled to hold all of the Doppler band
    int early_pulses; ///< how many of the last of those come before pulse 0
    float gain;

    [[nodiscard]] PHASOR_PORTABLE double frequency(int bin) const {
        return (2 * bin < bins ? bin : bin - bins) * bin_width;
    }

    /// The phase of an echo that always comes from the beam's centre.
    [[nodiscard]] PHASOR_PORTABLE double beam_turns(double time, int bin) const {
        return (1 + frequency(bin) / carrier) * time * (centroid + steering_rate * time / 2);
    }

    /// Compresses the pulse, and focuses the middle column.
    [[nodiscard]] PHASOR_PORTABLE Complex<float> reference(const StoltRow& row, int bin) const {
        const double offset = frequency(bin);
        const double square = (carrier + offset) * (carrier + offset) - row.along * row.along;
        if (square <= 0 || carrier + offset <= 0) {
            return {};
        }
        return unit_phasor<float>(row.turns + offset * (offset / (2 * chirp_rate) - near_delay) +
                                  reference_delay * (std::sqrt(square) - carrier)) *
               gain;
    }

    /// One bin of the image's spectrum, from a row of the echoes'.
    [[nodiscard]] PHASOR_PORTABLE Complex<float> mapped(const StoltRow& row, const Complex<float>* spectrum,
                                                        const float* kernel, int image_bin) const {
        const double square = carrier * carrier - row.along * row.along;
        if (square <= 0) {
            return {};
        }
        // Of this bin's aliases, the one that is nearest the middle of the row's band.
        const double middle = (std::sqrt(square) - carrier) / bin_width;
        const double step = image_bin + image_bins * std::rint((middle - image_bin) / image_bins);
        const double across = carrier + step * bin_width;
        const double whole = std::sqrt(across * across + row.along * row.along);
        const double place = (whole - carrier) / bin_width;
        if (across <= 0 || 2 * std::abs(place) > bins) {
            return {};
        }
        const double below = std::floor(place);
        const float* weights = kernel + static_cast<int>((place - below) * kernel_steps) * taps;
        Complex<float> sum{};
        for (int tap = 0; tap < taps; ++tap) {
            sum += spectrum[wrapped(static_cast<int>(below) + tap - taps / 2 + 1, bins)] * weights[tap];
        }
        // The root keeps the energy of a band that is stretched.
        return sum * unit_phasor<float>(-step * middle_column / image_bins) *
               static_cast<float>(std::sqrt(across / whole));
    }
};

} // namespace phasor::sar
