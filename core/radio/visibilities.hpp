#pragma once

#include "core/base/buffer.hpp"
#include "core/base/cpu.hpp"
#include "core/base/sky_frame.hpp"
#include "core/base/units.hpp"
#include "core/radio/samples.hpp"

#include <array>

namespace phasor::radio {

/// What an observation says about itself.
struct ObservationInfo {
    SkyPosition phase_centre;
    std::string system;
    std::string telescope;
    std::string object;
    std::optional<double> start_mjd;
    std::string field;  ///< as chosen
    std::string column; ///< as chosen
    std::string polarisation = "I";
    std::vector<std::string> notes;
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
};

/// The samples of one field and one polarisation. All rows have one width: a wider window is cut into several rows, and
/// a narrower one is padded with unusable samples.
class Visibilities {
public:
    /// Reserves room. Throws if the samples cannot fit.
    explicit Visibilities(const std::vector<SpectralWindow>& windows);

    /// Takes one sample per channel of `window`. What is unusable is left out.
    void add(std::size_t window, std::array<double, 3> uvw, std::span<const WeightedSample> spectrum,
             double seconds = 0);
    /// Call after the last `add`. Returns the earliest time that it was given.
    double count_time_from_start();
    /// For a single window: takes all rows at once, with unit weights. The caller then writes `values`.
    void add_unit_weight_rows(std::vector<Row> rows);
    [[nodiscard]] std::span<Complex<float>> values() { return {values_.data(), view().shape.size()}; }

    [[nodiscard]] SampleView view() const;
    [[nodiscard]] std::span<const double> inverse_wavelengths() const { return inverse_wavelengths_; }
    /// For each entry of that table, its channel, counted through all windows; -1 for padding.
    [[nodiscard]] std::span<const int> channel_numbers() const { return channel_numbers_; }
    [[nodiscard]] double duration() const { return duration_; }
    [[nodiscard]] std::size_t usable_samples() const { return usable_; }
    [[nodiscard]] std::size_t impossible_rows() const { return impossible_rows_; }
    [[nodiscard]] std::size_t bytes() const;
    /// The band that has usable samples, in Hz.
    [[nodiscard]] double lowest_frequency() const { return lowest_ * speed_of_light; }
    [[nodiscard]] double highest_frequency() const { return highest_ * speed_of_light; }
    /// In wavelengths, over the usable samples.
    [[nodiscard]] double shortest_baseline() const { return shortest_; }
    [[nodiscard]] double longest_baseline() const { return longest_; }

    ObservationInfo info;

private:
    void keep(const Row& row, double lowest, double highest);

    int width_;
    std::vector<int> window_starts_;
    std::vector<double> inverse_wavelengths_;
    std::vector<int> channel_numbers_;
    std::vector<Row> rows_;
    double first_added_ = 0; ///< the time that rows count from
    double duration_ = 0;
    Buffer<Complex<float>, Cpu> values_;
    Buffer<float, Cpu> weights_;
    std::size_t usable_ = 0;
    std::size_t impossible_rows_ = 0;
    double lowest_ = HUGE_VAL;
    double highest_ = 0;
    double shortest_ = HUGE_VAL;
    double longest_ = 0;
};

/// Throws if so many samples are more than can be indexed, or than memory holds.
void require_room_for_samples(double samples, double rows);

} // namespace phasor::radio
