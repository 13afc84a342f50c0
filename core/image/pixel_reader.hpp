#pragma once

#include "core/device/buffer.hpp"
#include "core/image/raster.hpp"

namespace phasor {

/// The pixels along one axis that a cell of an excerpt stands for. Each pixel belongs to at least one cell.
struct PixelSpan {
    int first;
    int last;

    PHASOR_PORTABLE PixelSpan(double origin, double step, int cell, int pixels) {
        const double near = std::floor(origin + cell * step);
        const double far = std::floor(origin + (cell + 1) * step);
        const double start = lesser(near, far);
        first = static_cast<int>(clamped<double>(start, 0, pixels));
        last = static_cast<int>(clamped<double>(greater(greater(near, far), start + 1), 0, pixels));
    }
};

/// A raster's pixels in a device's memory, and their Reading. They are compared by their `size`, so that only the
/// largest pays for being `shown`.
template <class T>
struct PixelReader {
    static constexpr bool is_complex = std::is_same_v<T, Complex<float>>;
    using Real = std::conditional_t<std::is_same_v<T, double>, double, float>;

    const T* pixels;
    Shape shape;
    Reading reading;

    [[nodiscard]] PHASOR_PORTABLE Real size(std::size_t index) const {
        if constexpr (is_complex) {
            return pixels[index].norm();
        } else {
            return static_cast<Real>(pixels[index]);
        }
    }

    [[nodiscard]] PHASOR_PORTABLE Real shown(Real size) const {
        if (reading == Reading::decibels) {
            return size <= 1e-30F ? silence_db : 10 * std::log10(size);
        }
        return reading == Reading::amplitude ? std::sqrt(size) : size;
    }

    [[nodiscard]] PHASOR_PORTABLE Real value(std::size_t index) const {
        if constexpr (is_complex) {
            if (reading == Reading::phase) {
                return std::atan2(pixels[index].im, pixels[index].re);
            }
        }
        return shown(size(index));
    }

    /// In terms of `size`.
    PHASOR_PORTABLE void add_run(Statistics& total, std::size_t first, int count) const {
        Real low = std::numeric_limits<Real>::infinity();
        Real high = -low;
        double sum = 0;
        double squares = 0;
        unsigned present = 0;
        unsigned zeros = 0;
        PHASOR_VECTOR_REDUCTION(reduction(min : low) reduction(max : high) reduction(+ : sum, squares, present, zeros))
        for (int i = 0; i < count; ++i) {
            const Real own = size(first + i);
            const double counted = std::isnan(own) ? 0 : own;
            low = own < low ? own : low;
            high = own > high ? own : high;
            sum += counted;
            squares += counted * counted;
            present += std::isnan(own) ? 0 : 1;
            zeros += own == 0 ? 1 : 0;
        }
        Pixel peak;
        if (high > total.maximum) {
            std::size_t index = first;
            for (std::size_t other = first + 1; other < first + count; ++other) {
                index = size(other) <= size(index) || std::isnan(size(other)) ? index : other;
            }
            peak = shape.pixel(index);
        }
        total.merge({low, high, peak, sum, squares, present, zeros});
    }

    /// The value of one cell of an excerpt.
    [[nodiscard]] PHASOR_PORTABLE float cell(const Excerpt& excerpt, int row, int column) const {
        const PixelSpan rows(excerpt.first_row, excerpt.row_step, row, shape.rows);
        const PixelSpan columns(excerpt.first_column, excerpt.column_step, column, shape.columns);
        if (rows.first == rows.last || columns.first == columns.last) {
            return no_value;
        }
        if (reading == Reading::central || reading == Reading::phase) {
            return static_cast<float>(
                value(shape.index((rows.first + rows.last) / 2, (columns.first + columns.last) / 2)));
        }
        Real largest = -std::numeric_limits<Real>::infinity();
        Real smallest = -largest;
        for (int y = rows.first; y < rows.last; ++y) {
            for (int x = columns.first; x < columns.last; ++x) {
                largest = greater(largest, size(shape.index(y, x))); // NaN wins no comparison
                smallest = lesser(smallest, size(shape.index(y, x)));
            }
        }
        if (largest < smallest) {
            return no_value;
        }
        return static_cast<float>(reading == Reading::extreme && -smallest > largest ? smallest : shown(largest));
    }
};

template <class Device, class T>
std::vector<float> read_cells(const PixelReader<T>& reader, const Excerpt& excerpt) {
    Buffer<float, Device> cells(excerpt.shape.size());
    float* out = cells.data();
    Device::for_each(excerpt.shape, [=] PHASOR_PORTABLE(int row, int column) {
        out[excerpt.shape.index(row, column)] = reader.cell(excerpt, row, column);
    });
    return cells.to_host();
}

} // namespace phasor
