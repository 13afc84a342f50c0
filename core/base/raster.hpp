#pragma once

#include "core/base/shape.hpp"

#include <cstdint>
#include <limits>
#include <span>
#include <variant>
#include <vector>

namespace phasor {

/// An image as a screen shows it: each of `shape` cells is `step` pixels wide, which may be less than one.
/// Positions count from the image's corner, so pixel i covers [i, i + 1).
struct Excerpt {
    Shape shape;
    double first_row = 0;
    double first_column = 0;
    double step = 1;

    bool operator==(const Excerpt&) const = default;
};

/// Over the pixels that are not NaN.
struct Statistics {
    double minimum = std::numeric_limits<double>::infinity();
    double maximum = -std::numeric_limits<double>::infinity();
    Pixel peak;
    double sum_of_squares = 0; ///< of the power, for complex pixels
    std::uint64_t count = 0;

    [[nodiscard]] double rms() const { return std::sqrt(sum_of_squares / static_cast<double>(count)); }

    PHASOR_PORTABLE void merge(const Statistics& other) {
        minimum = lesser(minimum, other.minimum);
        if (other.maximum > maximum) {
            maximum = other.maximum;
            peak = other.peak;
        }
        sum_of_squares += other.sum_of_squares;
        count += other.count;
    }
};

using HostPixels = std::variant<std::vector<float>, std::vector<double>, std::vector<Complex<float>>>;

/// What a complex pixel of zero reads as.
inline constexpr float silence_db = -300;

/// An unchanging image that stays in the memory where it was computed. Any thread may read it.
/// Complex pixels read as their power in decibels, except from `crop` and `to_host`.
class Raster {
public:
    virtual ~Raster() = default;

    [[nodiscard]] virtual Shape shape() const = 0;
    [[nodiscard]] virtual Statistics statistics() const = 0;
    /// Each cell is the largest of its pixels, so that a one-pixel source survives. NaN where there is none.
    [[nodiscard]] virtual std::vector<float> read(const Excerpt& excerpt) const = 0;
    [[nodiscard]] virtual std::vector<double> values_at(std::span<const Pixel> pixels) const = 0;
    /// Up to `most` pixels from all over the image, sorted and without NaN: enough for a histogram.
    [[nodiscard]] virtual std::vector<float> sorted_sample(int most) const = 0;
    [[nodiscard]] virtual HostPixels crop(const Region& region) const = 0;
    [[nodiscard]] virtual HostPixels to_host() const = 0;
};

} // namespace phasor
