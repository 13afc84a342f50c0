#pragma once

// A w-kernel is the gridding kernel convolved with the transform of a plane's phase screen. Convolution is
// associative, so samples are spread with the gridding kernel alone, and each occupied cell is then convolved once.
// That needs no oversampled tables, and costs the same however many samples share a cell.

#include "core/device/fft.hpp"
#include "core/radio/gridding/loops.hpp"

namespace phasor::radio {

/// Room for a kernel and for the convolution's reads beyond it.
inline int w_kernel_table_side(int support) {
    return fast_fft_length(support + 4 * tile_side);
}

/// The tables for ConvolveJob, for `count` planes at `plane_w`.
template <class Real, class Device>
Buffer<Complex<Real>, Device> w_kernel_tables(const WKernels& kernels, const Facet& facet, Shape grid,
                                              const double* plane_w, const int* supports, int count, int side) {
    // The table's element i is the screen at x = -i / side: a forward transform then inverts, and the alternating
    // sign moves the kernel to the middle.
    std::vector<double> factors(side);
    for (int i = 0; i < side; ++i) {
        factors[i] = kernels.window(std::remainder(1.0 * i / side, 1.0)) / side * (i % 2 == 0 ? 1 : -1);
    }
    const Resident<double, Device> resident(factors);
    const double* factor = resident.data();
    const Shape table{side, side};
    Buffer<Complex<Real>, Device> tables(table.size() * count);
    Complex<Real>* out = tables.data();
    Device::for_each({side * count, side}, [=] PHASOR_PORTABLE(int line, int column) {
        const int row = line % side;
        const double y = (row < side / 2 ? -row : side - row) * (1.0 / side);
        const double x = (column < side / 2 ? -column : side - column) * (1.0 / side);
        const double turns = -plane_w[line / side] * facet.residual(y * grid.rows, x * grid.columns);
        out[table.index(line, column)] = unit_phasor<Real>(turns) * static_cast<Real>(factor[row] * factor[column]);
    });
    Device::fft(out, table, count);
    // Loops read past a kernel's support, each as far as suits it. They must all find the same kernel.
    Device::for_each({side * count, side}, [=] PHASOR_PORTABLE(int line, int column) {
        if (greater(std::abs(line % side - side / 2), std::abs(column - side / 2)) > supports[line / side] / 2) {
            out[table.index(line, column)] = {};
        }
    });
    return tables;
}

/// Lists the tiles of `count` planes that samples may have reached, and returns how many there are.
template <class Device>
int list_occupied_tiles(const SortedSamples& sorted, int depth, int first_plane, int count, const int* supports,
                        PlaneTile* tiles) {
    auto listed = Buffer<int, Device>::zeroed(1);
    int* next = listed.data();
    Device::for_each({count, sorted.binning.tiles_per_slab()}, [=] PHASOR_PORTABLE(int index, int tile) {
        const int plane = first_plane + index;
        if (sorted.reach(plane, depth, tile)) {
            tiles[atomic_add(*next, 1)] = {plane, sorted.binning.bin(tile).corner, supports[plane]};
        }
    });
    return listed.to_host().front();
}

} // namespace phasor::radio
