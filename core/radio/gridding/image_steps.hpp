#pragma once

// The steps of the gridding pipeline that are plain loops over an array, for any device.

#include "core/radio/gridding/loops.hpp"

#include <limits>

namespace phasor::radio {

template <class Device>
void project_rows(const SampleView& samples, const Facet& facet, double slab_depth, FacetRow* rows) {
    const double slabs_per_wavelength = slab_depth > 0 ? 1 / slab_depth : 0;
    Device::for_each({samples.shape.rows, 1}, [=] PHASOR_PORTABLE(int index, int) {
        rows[index] = facet_row(samples.rows[index], facet, slabs_per_wavelength);
    });
}

template <class Device>
Buffer<unsigned, Device> bin_keys(const SampleView& samples, const FacetRow* rows, const Binning& binning) {
    Buffer<unsigned, Device> keys(samples.shape.size());
    unsigned* out = keys.data();
    Device::for_each(samples.shape, [=] PHASOR_PORTABLE(int row, int channel) {
        const int key = binning.key(rows[row], (samples.inverse_wavelengths + rows[row].first_frequency)[channel]);
        const std::size_t index = samples.shape.index(row, channel);
        out[index] = samples.weights[index] > 0 ? key : binning.bin_count();
    });
    return keys;
}

/// Where each slab begins in the sorted order, and where the last ends.
template <class Device>
std::vector<unsigned> slab_starts(const SortedSamples& sorted) {
    Buffer<unsigned, Device> starts(sorted.binning.slabs + 1);
    unsigned* out = starts.data();
    Device::for_each({1, sorted.binning.slabs + 1}, [=] PHASOR_PORTABLE(int, int slab) {
        out[slab] = sorted.starts[static_cast<std::size_t>(slab) * sorted.binning.tiles_per_slab()];
    });
    return starts.to_host();
}

/// What a facet's pixels are divided by.
struct Correction {
    const double* rows; ///< indexed by the offset from the facet's centre, of either sign
    const double* columns;
    Taper w_taper;
    double slab_depth;
};

/// Divides out the tapers, and blanks what lies beyond the horizon.
template <class Device, class Real>
void correct_facet(const Facet& facet, const Correction& correction, Real* image, Shape shape) {
    const Pixel first = facet.region.first;
    const Pixel from_centre{first.row - facet.centre.row, first.column - facet.centre.column};
    Device::for_each(facet.region.shape, [=] PHASOR_PORTABLE(int row, int column) {
        const int y = from_centre.row + row;
        const int x = from_centre.column + column;
        const double gain = correction.rows[y] * (correction.columns + from_centre.column)[column] *
                            correction.w_taper(facet.residual(y, x) * correction.slab_depth);
        const bool is_sky = facet.surface.clearance(facet.l + x * facet.step_l, facet.m + y * facet.step_m) > 0;
        Real& pixel = (image + shape.index(first.row + row, first.column))[column];
        pixel /= is_sky ? static_cast<Real>(gain) : std::numeric_limits<Real>::quiet_NaN();
    });
}

} // namespace phasor::radio
