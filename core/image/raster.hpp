#pragma once

#include "core/base/shape.hpp"

#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <variant>
#include <vector>

namespace phasor {

/// An image as a screen shows it: each of `shape` cells is a step wide and high, which may be less than a pixel.
/// Positions count from the image's corner, so pixel i covers [i, i + 1).
struct Excerpt {
    Shape shape;
    double first_row = 0;
    double first_column = 0;
    double row_step = 1; ///< negative where row 0 is at the top
    double column_step = 1;

    bool operator==(const Excerpt&) const = default;
};

/// Over the pixels that are not NaN.
struct Statistics {
    double minimum = std::numeric_limits<double>::infinity();
    double maximum = -std::numeric_limits<double>::infinity();
    Pixel peak;
    double sum = 0;            ///< of the power, for complex pixels
    double sum_of_squares = 0; ///< likewise
    std::uint64_t count = 0;
    std::uint64_t zeros = 0;

    [[nodiscard]] double rms() const { return std::sqrt(sum_of_squares / static_cast<double>(count)); }

    PHASOR_PORTABLE void merge(const Statistics& other) {
        minimum = lesser(minimum, other.minimum);
        if (other.maximum > maximum) {
            maximum = other.maximum;
            peak = other.peak;
        }
        sum += other.sum;
        sum_of_squares += other.sum_of_squares;
        count += other.count;
        zeros += other.zeros;
    }
};

using HostPixels = std::variant<std::vector<float>, std::vector<double>, std::vector<Complex<float>>,
                                std::vector<std::uint8_t>, std::vector<std::int32_t>>;

/// How pixels become the numbers that are shown, and which pixel stands for a cell that covers several.
enum class Reading : std::uint8_t {
    decibels,  ///< of the largest power, so that a one-pixel source survives. A real pixel is a power
    amplitude, ///< of the same
    phase,     ///< of the central pixel
    largest,
    central,
    extreme ///< the furthest from zero
};

/// What no power reads as.
inline constexpr float silence_db = -300;

/// An unchanging image that stays in the memory where it was computed. Any thread may read it.
/// Only `crop` and `to_host` give the pixels as they are stored; the rest follows its Reading.
class Raster {
public:
    virtual ~Raster() = default;

    [[nodiscard]] virtual Shape shape() const = 0;
    [[nodiscard]] virtual Statistics statistics() const = 0;
    [[nodiscard]] virtual bool is_complex() const = 0;
    /// The same pixels, not a copy.
    [[nodiscard]] virtual std::shared_ptr<const Raster> read_as(Reading reading) const = 0;

    /// What this shows, less what the other would show if it were read alike. They must have one shape. Phases wrap.
    [[nodiscard]] virtual std::shared_ptr<const Raster> minus(const Raster& other) const = 0;
    /// NaN where a cell has no pixel.
    [[nodiscard]] virtual std::vector<float> read(const Excerpt& excerpt) const = 0;
    [[nodiscard]] virtual std::vector<double> values_at(std::span<const Pixel> pixels) const = 0;
    /// Up to `most` pixels from all over the image, sorted and without NaN: enough for a histogram.
    [[nodiscard]] virtual std::vector<float> sorted_sample(int most) const = 0;
    [[nodiscard]] virtual HostPixels crop(const Region& region) const = 0;
    [[nodiscard]] virtual HostPixels to_host() const = 0;
};

} // namespace phasor
