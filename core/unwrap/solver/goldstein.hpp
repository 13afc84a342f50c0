#pragma once

#include "core/base/progress.hpp"
#include "core/device/buffer.hpp"
#include "core/device/fft_direction.hpp"
#include "core/unwrap/solver/angles.hpp"

namespace phasor::unwrap {

/// Square patches that cover an image edge to edge. They are stored side by side, so that one call transforms all.
struct Patches {
    static constexpr int side = 32;

    Pixel shift; ///< of the first patch, up and to the left
    Shape count;

    [[nodiscard]] PHASOR_PORTABLE Shape stored() const { return {side, static_cast<int>(count.size()) * side}; }
    [[nodiscard]] PHASOR_PORTABLE Shape covered() const { return {count.rows * side, count.columns * side}; }
    [[nodiscard]] PHASOR_PORTABLE std::size_t index(int row, int column) const {
        return stored().index(row % side, row / side * count.columns * side + column);
    }
    /// Those of the four overlapping sets add up to 1.
    PHASOR_PORTABLE static float taper(int place) {
        return 1 - std::abs(static_cast<float>(place % side) + 0.5F - side / 2.0F) / (side / 2.0F);
    }
};

/// Multiplies each patch's spectrum by its own smoothed magnitude, to the power `strength`.
template <class Device>
void sharpen_spectra(Complex<float>* values, Shape stored, float strength) {
    constexpr int side = Patches::side;
    const Shape lines{stored.columns, side};
    Device::transform_rows(values, lines, FftDirection::forward);
    Device::transform_columns(values, stored, FftDirection::forward);
    Buffer<float, Device> magnitudes(stored.size());
    float* size = magnitudes.data();
    Device::for_each(stored, [=] PHASOR_PORTABLE(int row, int column) {
        size[stored.index(row, column)] = std::sqrt(values[stored.index(row, column)].norm());
    });
    Device::for_each(stored, [=] PHASOR_PORTABLE(int row, int column) {
        float sum = 0;
        for (int y = side - 1; y <= side + 1; ++y) {
            for (int x = side - 1; x <= side + 1; ++x) {
                sum += size[stored.index((row + y) % side, column / side * side + (column + x) % side)];
            }
        }
        values[stored.index(row, column)] =
            values[stored.index(row, column)] * std::pow(sum / (9 * side * side), strength);
    });
    Device::transform_columns(values, stored, FftDirection::inverse);
    Device::transform_rows(values, lines, FftDirection::inverse);
}

/// Goldstein and Werner's filter, in place, on patches that overlap by half.
template <class Device>
void goldstein_filter(float* guide, Shape shape, float strength, const Progress& progress) {
    constexpr int half = Patches::side / 2;
    auto filtered = Buffer<Complex<float>, Device>::zeroed(shape.size());
    Complex<float>* sum = filtered.data();
    const Shape count = Shape{shape.rows + half, shape.columns + half}.in_tiles({Patches::side, Patches::side});
    for (const Pixel shift : {Pixel{0, 0}, {0, half}, {half, 0}, {half, half}}) {
        const Patches patches{shift, count};
        Buffer<Complex<float>, Device> work(patches.stored().size());
        Complex<float>* values = work.data();
        Device::for_each(patches.covered(), [=] PHASOR_PORTABLE(int row, int column) {
            const Pixel pixel{row - patches.shift.row, column - patches.shift.column};
            values[patches.index(row, column)] = phasor_of(
                shape.holds(pixel.row, pixel.column) ? guide[shape.index(pixel.row, pixel.column)] : no_value);
        });
        sharpen_spectra<Device>(values, patches.stored(), strength);
        Device::for_each(shape, [=] PHASOR_PORTABLE(int row, int column) {
            const Pixel place{row + patches.shift.row, column + patches.shift.column};
            sum[shape.index(row, column)] += values[patches.index(place.row, place.column)] *
                                             (Patches::taper(place.row) * Patches::taper(place.column));
        });
        progress.throw_if_cancelled();
    }
    Device::for_each(shape, [=] PHASOR_PORTABLE(int row, int column) {
        float& turns = guide[shape.index(row, column)];
        turns = std::isnan(turns) ? turns : turns_of(sum[shape.index(row, column)]);
    });
}

} // namespace phasor::unwrap
