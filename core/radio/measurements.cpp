#include "core/radio/measurements.hpp"

#include "core/base/random.hpp"
#include "core/radio/planner.hpp"
#include "core/radio/visibilities.hpp"

namespace phasor::radio {
namespace {

/// The R2 sequence covers a square more evenly than random points do, and lines up with no grid.
std::vector<Pixel> spread_pixels(const Lattice& lattice, int count) {
    constexpr double plastic_number = 1.324717957244746;
    const int side = lesser(lattice.shape.rows, 2 * static_cast<int>(lesser(1 / lattice.step_m, 1e6)) + 1);
    const auto along = [&](double turns) {
        return lattice.reference.row - side / 2 + static_cast<int>((turns - std::floor(turns)) * side);
    };
    std::vector<Pixel> pixels;
    for (int i = 0; std::ssize(pixels) < count; ++i) {
        const Pixel pixel{along(0.3 + i / plastic_number), along(0.6 + i / (plastic_number * plastic_number))};
        if (SkySurface{}.clearance(lattice.l(pixel.column), lattice.m(pixel.row)) > 0) {
            pixels.push_back(pixel);
        }
    }
    return pixels;
}

} // namespace

int affordable_check_pixels(const Workload& workload) {
    constexpr double nanoseconds = 2e7;
    const double per_pixel = static_cast<double>(workload.samples.size()) * 2 * workload.rates.direct_term;
    return static_cast<int>(clamped(nanoseconds / per_pixel, 32.0, 4096.0)) / 32 * 32;
}

std::optional<double> measure_error(Imager& imager, const Raster& image, const Lattice& lattice, int pixels,
                                    Progress& progress) {
    const std::vector<Pixel> places = spread_pixels(lattice, pixels);
    const std::vector<double> exact = imager.exact_values(lattice, places, progress);
    const std::vector<double> found = image.values_at(places);
    double difference = 0;
    double size = 0;
    for (std::size_t i = 0; i < places.size(); ++i) {
        difference += std::pow(found[i] - exact[i], 2);
        size += exact[i] * exact[i];
    }
    return size > 0 ? std::optional(std::sqrt(difference / size)) : std::nullopt;
}

std::optional<Beam> measure_beam(Imager& imager, const Coverage& coverage, Progress& progress) {
    constexpr int size = 256;
    constexpr int attempts = 3;
    double cell = lesser(1 / (8.0 * greater(coverage.u_max, coverage.v_max)), 1.0 / size);
    // A dense core can make the lobe far wider than the longest baseline suggests.
    for (int attempt = 0; attempt < attempts && size * cell <= 1; ++attempt, cell *= 8) {
        const ImagingRequest request{.image = image_lattice(size, cell), .method = Method::fft, .accuracy = 3e-3};
        StageTimer timer;
        const Image psf =
            imager.image(plan_imaging(request, coverage, {}, imager.workload()), Signal::psf, timer, progress);
        if (const auto beam = fit_beam(psf.raster->read({request.image.shape}), request.image)) {
            return beam;
        }
    }
    return std::nullopt;
}

Scatter uv_coverage(const Visibilities& visibilities) {
    constexpr std::size_t most = 6000;
    const SampleView samples = visibilities.view();
    const double longest = visibilities.longest_baseline();
    const int thousands = longest < 2e3 ? 0 : longest < 2e6 ? 1 : 2;
    const std::string unit = std::array{"λ", "kλ", "Mλ"}[thousands];
    Scatter scatter{.title = "uv coverage", .x_label = "u (" + unit + ")", .y_label = "v (" + unit + ")"};
    Random random(1);
    const std::size_t count = lesser(most, samples.shape.size());
    const double stride = static_cast<double>(samples.shape.size()) / static_cast<double>(count);
    for (std::size_t i = 0; i < count; ++i) {
        const auto index =
            static_cast<std::size_t>((static_cast<double>(i) + random.uniform()) * stride) % samples.shape.size();
        if (samples.weights[index] > 0) {
            const Row& row = samples.rows[index / samples.shape.columns];
            const double scale = samples.inverse_wavelengths[row.first_frequency + index % samples.shape.columns] /
                                 std::pow(1e3, thousands);
            scatter.x.insert(scatter.x.end(), {row.u * scale, -row.u * scale});
            scatter.y.insert(scatter.y.end(), {row.v * scale, -row.v * scale});
        }
    }
    return scatter;
}

} // namespace phasor::radio
