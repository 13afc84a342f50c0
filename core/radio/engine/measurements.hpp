#pragma once

#include "core/radio/clean/beam.hpp"
#include "core/radio/gridding/imager.hpp"
#include "core/workbench/result.hpp"

#include <functional>

namespace phasor::radio {

/// How many pixels can be checked in a moment, in each of so many images.
int affordable_check_pixels(const Workload& workload, int images = 1);

/// Sums of squares over the pixels that were checked.
struct ErrorSums {
    double difference = 0;
    double exact = 0;
    std::size_t pixels = 0;

    void merge(const ErrorSums& other);
    /// The relative L2 difference. Empty where the exact image is zero.
    [[nodiscard]] std::optional<double> relative() const;
};

/// Against the direct sum, at pixels spread over the visible sky. They are the same pixels in every run, so that errors
/// can be compared.
ErrorSums measure_error(Imager& imager, const Raster& image, const Lattice& lattice, int pixels, Progress& progress);

/// From a small PSF of its own, which resolves the main lobe whatever the image's cell.
std::optional<Beam> measure_beam(Imager& imager, const Coverage& coverage, Progress& progress);

/// A thinned picture of the uv coverage, mirror images included.
Scatter uv_coverage(const Visibilities& visibilities, const std::optional<Selection>& selection);

/// Calls `visit(row, inverse_wavelength)` for a few thousand of the selected samples, from all over the data.
void visit_some_samples(const Visibilities& visibilities, const std::optional<Selection>& selection,
                        const std::function<void(const Row&, double)>& visit);

} // namespace phasor::radio
