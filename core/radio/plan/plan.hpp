#pragma once

#include "core/radio/data/geometry.hpp"
#include "core/radio/plan/kernel_design.hpp"

#include <string>

namespace phasor::radio {

/// In the order of the `method` parameter's choices.
enum class Method : std::uint8_t { automatic, w_facets, w_projection, uv_faceting, w_stacking, fft, direct };

/// Samples are sorted into square tiles of the uv grid.
inline constexpr int tile_side = 16;

/// The w axis is cut into slabs. A sample in slab s is spread over the planes from s on, one per kernel tap.
struct WAxis {
    KernelSpec kernel;
    int slabs = 1;
    double slab_depth = 0; ///< wavelengths; zero if w is ignored
    /// Where the first slab begins, if the slabs cover only a part of w. A sample outside them takes the nearer end.
    std::optional<double> start;

    [[nodiscard]] int planes() const { return slabs + kernel.support - 1; }
};

/// Set where planes get their w-term by convolution in uv, rather than by a phase screen on the image.
struct WKernels {
    bool shared = false;  ///< the classic scheme: one set serves all facets
    double sharpness = 0; ///< of the window that keeps the kernels compact
    double growth = 0;    ///< cells of radius per wavelength of w

    [[nodiscard]] int support(double w) const {
        return 2 * static_cast<int>(std::ceil(sharpness / pi + growth * std::abs(w))) + 1;
    }
    /// `x` runs from -1/2 to 1/2 over the padded facet.
    [[nodiscard]] PHASOR_PORTABLE double window(double x) const {
        return std::exp(sharpness * (std::sqrt(greater(1 - 4 * x * x, 0.0)) - 1));
    }
};

/// How one image will be made. Every back end follows it as it stands.
struct Plan {
    Method method = Method::direct;
    bool double_precision = false;
    Lattice image;

    Lattice working; ///< what the facets cover: the image itself, unless there is a `resampler`
    SkySurface surface;
    std::optional<KernelSpec> resampler;
    std::vector<Facet> facets;
    Shape facet_shape; ///< of the largest

    Shape grid;
    KernelSpec uv_kernel;
    WAxis w;
    std::optional<WKernels> w_kernels;
    int planes_held = 1; ///< at one time

    [[nodiscard]] std::size_t real_bytes() const { return double_precision ? sizeof(double) : sizeof(float); }
    [[nodiscard]] std::size_t plane_bytes() const { return 2 * real_bytes() * grid.size(); }
    [[nodiscard]] std::size_t grid_bytes() const { return plane_bytes() * (planes_held + (w_kernels ? 1 : 0)); }
    [[nodiscard]] Shape tiles() const { return {grid.rows / tile_side, grid.columns / tile_side}; }
    /// As the user counts them: none where w is ignored.
    [[nodiscard]] int w_planes() const { return w.slab_depth > 0 ? w.planes() : 0; }
};

} // namespace phasor::radio
