#pragma once

// Chirp scaling as three passes over the array: down the columns into the Doppler domain, along the rows, and down
// the columns again. The plan holds every number; a back end only multiplies and transforms.

#include "core/base/fft_direction.hpp"
#include "core/base/plain_frame.hpp"
#include "core/sar/radar.hpp"
#include "core/sar/window.hpp"

namespace phasor::sar {

/// One per row. Empty where all are 1.
using RowFactors = std::vector<Complex<float>>;

/// Multiplies by factors[0], transforms by directions[0], multiplies by factors[1], and so on, ending with factors.
struct ColumnPass {
    std::vector<RowFactors> factors{{}};
    std::vector<FftDirection> directions;
};

/// Turns, as a polynomial in a sample's or a frequency bin's number.
struct Phase {
    double constant;
    double linear;
    double quadratic;
    double cubic;

    [[nodiscard]] PHASOR_PORTABLE Complex<float> operator()(int number) const {
        const double x = number;
        return unit_phasor<float>(constant + x * (linear + x * (quadratic + x * cubic)));
    }
};

/// For one Doppler row: scale the chirps, transform, compress in range, transform back, and compress in azimuth.
struct RowPhases {
    Phase scaling;     ///< of samples, counted from the middle one
    Phase compression; ///< of bins, counted from zero frequency
    Phase azimuth;     ///< of samples
    float gain;
};

/// The pass along the rows, in some device's memory.
struct RowPass {
    const RowPhases* rows;
    const float* range_window; ///< per bin
    int middle;
    int length;

    [[nodiscard]] PHASOR_PORTABLE Complex<float> scaling(const RowPhases& row, int column) const {
        return row.scaling(column - middle);
    }
    [[nodiscard]] PHASOR_PORTABLE Complex<float> compression(const RowPhases& row, int bin) const {
        return row.compression(2 * bin < length ? bin : bin - length) * (range_window[bin] * row.gain);
    }
    [[nodiscard]] PHASOR_PORTABLE Complex<float> azimuth(const RowPhases& row, int column) const {
        return row.azimuth(column - middle);
    }
};

struct Plan {
    Shape padded; ///< the echoes lie in its first rows and columns, and so does the image
    Shape image;
    int middle_sample = 0;
    ColumnPass to_doppler;
    std::vector<RowPhases> rows;
    std::vector<float> range_window;
    ColumnPass to_image;
    /// x is the closest range. y is the place along the track, from where the radar is at time zero.
    PlainFrame frame;
    /// The image's azimuth frequency rises by this many turns per row, each row.
    double azimuth_chirp = 0;
};

struct FocusOptions {
    Window range_window;
    Window azimuth_window;
    bool padded = true;
};

/// Throws a UsageError that explains parameters which cannot give a right image.
void require_focusable(const Radar& radar);

Plan plan_focusing(const Radar& radar, const FocusOptions& options);

} // namespace phasor::sar
