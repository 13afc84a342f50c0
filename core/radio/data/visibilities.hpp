#pragma once

// What an interferometer has measured: rows of samples, and what is known of their observation.

#include "core/base/note.hpp"
#include "core/base/units.hpp"
#include "core/device/buffer.hpp"
#include "core/device/cpu.hpp"
#include "core/device/ranks.hpp"
#include "core/image/sky_frame.hpp"
#include "core/radio/data/samples.hpp"

#include <array>

namespace phasor::radio {

/// What an observation says about itself.
struct ObservationInfo {
    SkyPosition phase_centre;
    std::string system;         ///< of the phase centre, as RADESYS: ICRS, FK5 (J2000) or FK4 (B1950); empty if unknown
    std::string spectral_frame; ///< as SPECSYS, such as TOPOCENT or LSRK; empty if unknown or mixed
    std::optional<double> rest_frequency;             ///< Hz, if the file gives just one
    std::optional<std::array<double, 3>> observatory; ///< ITRF, in metres
    std::string telescope;
    std::string object;
    std::optional<double> start_mjd; ///< UTC, of the first sample
    std::string field;               ///< as chosen
    std::string column;              ///< as chosen
    std::string weight_column;       ///< as chosen; empty if the format has none
    std::string polarisation = "I";
    std::vector<std::string> notes;
    std::vector<Note> advice; ///< the notes that have a remedy
};

struct WeightedSample {
    Complex<float> value;
    float weight;

    [[nodiscard]] bool is_usable() const {
        return weight > 0 && std::isfinite(weight) && std::isfinite(value.re) && std::isfinite(value.im);
    }
};

struct SpectralWindow {
    std::vector<double> frequencies; ///< Hz
    std::size_t rows = 0;            ///< at most this many will be added
    std::vector<double> widths;      ///< Hz, one for each channel; if empty, the distances between channels
};

/// The samples of one field and one polarisation. All rows have one width: a wider window is cut into several rows, and
/// a narrower one is padded with unusable samples.
class Visibilities {
public:
    /// Reserves room, on disk if memory is short. Throws if the samples cannot fit there either.
    explicit Visibilities(const std::vector<SpectralWindow>& windows);

    /// Takes one sample per channel of `window`. What is unusable is left out.
    void add(std::size_t window, std::array<double, 3> uvw, std::span<const WeightedSample> spectrum,
             double seconds = 0);
    /// For a single window. The caller then writes `values`.
    void add_unit_weight_row(const Row& row);
    /// Call after the last `add`, on every rank that holds some of the rows. The figures below are then of all rows.
    /// Returns the earliest time that was given.
    double finish(Ranks& holders = Ranks::alone());
    /// For baselines whose v points so far from north through east.
    void turn_baselines(double angle);
    /// For when each rank holds all the rows.
    void share_among(Ranks& ranks);
    [[nodiscard]] std::span<Complex<float>> values() { return {values_.data(), view().shape.size()}; }

    /// The rows that are held here.
    [[nodiscard]] SampleView view() const;
    /// Those that this rank is to image.
    [[nodiscard]] SampleView share() const;
    [[nodiscard]] Ranks& ranks() const { return *ranks_; }
    [[nodiscard]] std::span<const double> inverse_wavelengths() const { return inverse_wavelengths_; }
    /// For each entry of that table, its channel, counted through all windows; -1 for padding.
    [[nodiscard]] std::span<const int> channel_numbers() const { return channel_numbers_; }
    /// For each entry of that table, its channel's width in Hz, never negative; 0 for padding, or if it is unknown.
    [[nodiscard]] std::span<const double> channel_widths() const { return channel_widths_; }
    [[nodiscard]] double duration() const { return greater(extent_.latest - extent_.earliest, 0.0); }
    [[nodiscard]] std::size_t usable_samples() const { return extent_.usable; }
    [[nodiscard]] std::size_t impossible_rows() const { return extent_.impossible_rows; }
    /// The band that has usable samples, in Hz.
    [[nodiscard]] double lowest_frequency() const { return extent_.lowest * speed_of_light; }
    [[nodiscard]] double highest_frequency() const { return extent_.highest * speed_of_light; }
    /// In wavelengths, over the usable samples.
    [[nodiscard]] double shortest_baseline() const { return extent_.shortest; }
    [[nodiscard]] double longest_baseline() const { return extent_.longest; }

    ObservationInfo info;

private:
    struct Extent {
        std::size_t usable = 0;
        std::size_t impossible_rows = 0;
        double lowest = HUGE_VAL; ///< inverse wavelength
        double highest = 0;
        double shortest = HUGE_VAL;
        double longest = 0;
        double earliest = HUGE_VAL; ///< seconds
        double latest = -HUGE_VAL;

        void merge(const Extent& other);
    };

    void keep(const Row& row, double lowest, double highest);

    int width_;
    std::vector<int> window_starts_;
    std::vector<double> inverse_wavelengths_;
    std::vector<int> channel_numbers_;
    std::vector<double> channel_widths_;
    int row_count_ = 0;
    double first_added_ = 0; ///< the time that rows count from
    Buffer<Row, Cpu> rows_;
    Buffer<Complex<float>, Cpu> values_;
    Buffer<float, Cpu> weights_;
    Extent extent_;
    Ranks* ranks_ = &Ranks::alone();
    bool holds_all_rows_ = false;
};

/// Throws if so many samples are more than can be indexed, or than memory or the disk holds.
void require_room_for_samples(double samples, double rows);

} // namespace phasor::radio
