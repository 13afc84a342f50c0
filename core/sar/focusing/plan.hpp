#pragma once

// Chirp scaling as three passes over the array: down the columns into the Doppler domain, along the rows, and down
// the columns again. The plan holds every number; a back end only multiplies and transforms.
// Where chirp scaling is not exact enough, the plan is one for Stolt mapping, which ends in the same last pass.

#include "core/base/window.hpp"
#include "core/device/fft_direction.hpp"
#include "core/image/plain_frame.hpp"
#include "core/sar/focusing/stolt_mapping.hpp"
#include "core/sar/model/radar.hpp"

#include <optional>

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
        return quick_phasor(constant + x * (linear + x * (quadratic + x * cubic)));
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

    [[nodiscard]] PHASOR_PORTABLE int frequency(int bin) const { return 2 * bin < length ? bin : bin - length; }
    [[nodiscard]] PHASOR_PORTABLE Complex<float> scaling(const RowPhases& row, int column) const {
        return row.scaling(column - middle);
    }
    [[nodiscard]] PHASOR_PORTABLE Complex<float> compression(const RowPhases& row, int bin) const {
        return row.compression(frequency(bin)) * (range_window[bin] * row.gain);
    }
    [[nodiscard]] PHASOR_PORTABLE Complex<float> azimuth(const RowPhases& row, int column) const {
        return row.azimuth(column - middle);
    }
};

/// The last pass of one burst, and its share of the image.
struct BurstPlan {
    ColumnPass to_image;
    int offset = 0; ///< the image's row for its row 0
    int first_row = 0;
    int end_row = 0;
};

/// What Stolt mapping does in place of the first two passes.
struct StoltPlan {
    StoltMapping mapping;
    ColumnPass to_beam;           ///< from pulses to Doppler about the beam's centre, with the azimuth window
    std::vector<StoltRow> rows;   ///< one for each padded row
    std::vector<float> kernel;    ///< for `StoltMapping::mapped`
    std::vector<float> row_gains; ///< for each of a burst's rows, in the middle column
};

struct Plan {
    Shape input;        ///< of one burst; the next follows it
    Shape padded;       ///< a burst's echoes lie in its first rows and columns, and so does their image
    int burst_rows = 0; ///< of that image
    Shape image;
    int middle_sample = 0;
    double doppler_span = 0; ///< of all the rows between the column passes

    ColumnPass to_doppler;
    std::vector<RowPhases> rows;
    std::vector<float> range_window;
    std::vector<BurstPlan> bursts;
    std::optional<StoltPlan> stolt; ///< in place of `to_doppler` and `rows`

    Region whole; ///< the part of the image that is fully focused
    /// x is the closest range. y is the place along the track, from where the radar is at time zero.
    PlainFrame frame;
    /// The image's azimuth frequency rises by this many turns per row, each row.
    double azimuth_chirp = 0;
    /// The rows for each column along the beam's centre line.
    double shear = 0;
};

struct FocusOptions {
    Window range_window;
    Window azimuth_window;
    bool padded = true;
};

/// By chirp scaling where that is exact enough, and else by Stolt mapping.
Plan plan_focusing(const Radar& radar, const FocusOptions& options);

Plan plan_chirp_scaling(const Radar& radar, const FocusOptions& options);
/// Exact at any squint and bandwidth, on a grid that is fine enough for them.
Plan plan_stolt(const Radar& radar, const FocusOptions& options);

/// What lies between the echoes and the image. All are compressed in range.
enum class Stage : std::uint8_t { range_compressed, range_doppler, migration_corrected };

/// Stops the first burst at a stage. Doppler rises with the rows, and has the centroid in the middle.
Plan plan_stage(const Radar& radar, const FocusOptions& options, Stage stage);

/// The adjoint of chirp scaling for one burst: from `burst_rows` rows of a scene to their echoes.
Plan reversed(const Plan& plan, std::size_t burst);

} // namespace phasor::sar
