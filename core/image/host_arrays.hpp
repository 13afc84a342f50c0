#pragma once

#include "core/device/scratch.hpp"
#include "core/image/raster.hpp"

namespace phasor {

// For arrays that stay on the host, and visit a device block by block.

/// Each array is given by the block's first byte and its own bytes to a row.
void copy_rows(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch, std::size_t bytes, int rows);

/// Between host arrays, each given by the block's first element and its own row length.
template <class T>
void copy_host_block(T* to, std::size_t to_columns, const T* from, std::size_t from_columns, Shape size) {
    copy_rows(to, to_columns * sizeof(T), from, from_columns * sizeof(T), size.columns * sizeof(T), size.rows);
}

/// Complete on return.
template <class Device, class T>
Buffer<T, Device> uploaded_block(const T* from, int from_columns, Shape size) {
    Buffer<T, Device> block(size.size());
    if constexpr (Device::reads_host_memory) {
        copy_host_block(block.data(), size.columns, from, from_columns, size);
    } else if (from_columns == size.columns) {
        Device::copy(block.data(), from, block.bytes());
    } else {
        Device::copy(block.data(), uploaded_block<Cpu>(from, from_columns, size).data(), block.bytes());
    }
    return block;
}

template <class Device, class T>
void download_block(T* to, int to_columns, const T* block, Shape size) {
    if constexpr (Device::reads_host_memory) {
        copy_host_block(to, to_columns, block, size.columns, size);
    } else if (to_columns == size.columns) {
        Device::copy(to, block, size.size() * sizeof(T));
    } else {
        Buffer<T, Cpu> packed(size.size());
        Device::copy(packed.data(), block, packed.bytes());
        download_block<Cpu>(to, to_columns, packed.data(), size);
    }
}

/// For complex pixels, floats and bytes.
template <class T>
std::shared_ptr<const Raster> host_raster(Buffer<T, Cpu> pixels, Shape shape, Reading reading);

/// A copy of a block of a host array, read in decibels.
std::shared_ptr<const Raster> raster_of_block(const Complex<float>* first, std::size_t row_length, Shape shape);

} // namespace phasor
