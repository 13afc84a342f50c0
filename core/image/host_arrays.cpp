#include "core/image/host_arrays.hpp"

#include "core/image/device_raster.hpp"

namespace phasor {

void copy_rows(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch, std::size_t bytes, int rows) {
    parallel_ranges(rows, divide_up<std::size_t>(256 << 10, greater<std::size_t>(bytes, 1)),
                    [=](std::size_t first, std::size_t last) {
                        for (std::size_t row = first; row < last; ++row) {
                            Cpu::copy(static_cast<std::byte*>(to) + row * to_pitch,
                                      static_cast<const std::byte*>(from) + row * from_pitch, bytes);
                        }
                    });
}

template <class T>
std::shared_ptr<const Raster> host_raster(Buffer<T, Cpu> pixels, Shape shape, Reading reading) {
    return make_raster(std::move(pixels), shape, reading);
}

std::shared_ptr<const Raster> raster_of_block(const Complex<float>* first, std::size_t row_length, Shape shape) {
    auto pixels = host_buffer<Complex<float>>(shape.size());
    copy_host_block(pixels.data(), shape.columns, first, row_length, shape);
    return host_raster(std::move(pixels), shape, Reading::decibels);
}

template std::shared_ptr<const Raster> host_raster(Buffer<Complex<float>, Cpu>, Shape, Reading);
template std::shared_ptr<const Raster> host_raster(Buffer<float, Cpu>, Shape, Reading);
template std::shared_ptr<const Raster> host_raster(Buffer<std::uint8_t, Cpu>, Shape, Reading);

} // namespace phasor
