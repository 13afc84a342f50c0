#pragma once

#include "core/image/device_raster.hpp"
#include "core/sar/focusing/focuser.hpp"

namespace phasor::sar {

/// Sums over a block of two images.
struct CrossSums {
    Complex<float> product{};
    float first_power = 0;
    float second_power = 0;

    PHASOR_PORTABLE CrossSums(const Complex<float>* first, const Complex<float>* second, Shape image,
                              const Region& block) {
        for (int row = greater(block.first.row, 0); row < lesser(block.first.row + block.shape.rows, image.rows);
             ++row) {
            for (int column = greater(block.first.column, 0);
                 column < lesser(block.first.column + block.shape.columns, image.columns); ++column) {
                const std::size_t index = image.index(row, column);
                product.add_product(first[index], second[index].conjugate());
                first_power += first[index].norm();
                second_power += second[index].norm();
            }
        }
    }

    [[nodiscard]] PHASOR_PORTABLE float coherence() const {
        return product.is_zero()
                   ? 0
                   : lesser(std::sqrt((product * (1 / std::sqrt(first_power) / std::sqrt(second_power))).norm()), 1.0F);
    }
};

template <class Device>
Fringes fringes_of(const Raster& first, const Raster& second, Shape looks) {
    using Image = DeviceRaster<Complex<float>, Device>;
    const Image one = Image::from(first);
    const Image other = Image::from(second);
    const Shape fine = first.shape();
    const Shape coarse{fine.rows / looks.rows, fine.columns / looks.columns};
    // Over fewer than three pixels, even noise looks coherent.
    const Pixel margin{looks.rows < 3 ? 1 : 0, looks.columns < 3 ? 1 : 0};
    auto products = result_buffer<Complex<float>, Device>(coarse.size());
    auto phase = result_buffer<float, Device>(coarse.size());
    auto coherence = result_buffer<float, Device>(coarse.size());
    const auto* a = one.data();
    const auto* b = other.data();
    auto* means = products.data();
    float* angles = phase.data();
    float* likeness = coherence.data();
    Device::for_each(coarse, [=] PHASOR_PORTABLE(int row, int column) {
        const Pixel corner{row * looks.rows, column * looks.columns};
        const CrossSums block(a, b, fine, {corner, looks});
        const Region wider{{corner.row - margin.row, corner.column - margin.column},
                           {looks.rows + 2 * margin.row, looks.columns + 2 * margin.column}};
        const std::size_t index = coarse.index(row, column);
        means[index] = block.product * (1 / static_cast<float>(looks.size()));
        angles[index] = block.product.is_zero() ? no_value : std::atan2(block.product.im, block.product.re);
        likeness[index] =
            margin.row + margin.column == 0 ? block.coherence() : CrossSums(a, b, fine, wider).coherence();
    });
    Device::wait();
    return {make_raster(std::move(products), coarse, Reading::decibels),
            make_raster(std::move(phase), coarse, Reading::central),
            make_raster(std::move(coherence), coarse, Reading::central)};
}

} // namespace phasor::sar
