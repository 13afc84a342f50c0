#include "core/radio/engine/measurements.hpp"

#include "core/base/random.hpp"
#include "core/radio/data/visibilities.hpp"
#include "core/radio/plan/planner.hpp"

namespace phasor::radio {
namespace {

/// The R2 sequence covers a square more evenly than random points do, and lines up with no grid.
std::vector<Pixel> spread_pixels(const Lattice& lattice, int count) {
    constexpr double plastic_number = 1.324717957244746;
    // Only where the sky can be.
    const auto along = [](double turns, int pixels, int reference, double at_reference, double step) {
        const double middle = reference - at_reference / step;
        const double first = greater(std::ceil(middle - 1 / std::abs(step)), 0.0);
        const double last = lesser(std::floor(middle + 1 / std::abs(step)), pixels - 1.0);
        return static_cast<int>(first + (turns - std::floor(turns)) * (last - first + 1));
    };
    std::vector<Pixel> pixels;
    for (int i = 0; std::ssize(pixels) < count; ++i) {
        const Pixel pixel{along(0.3 + i / plastic_number, lattice.shape.rows, lattice.reference.row,
                                lattice.reference_m, lattice.step_m),
                          along(0.6 + i / (plastic_number * plastic_number), lattice.shape.columns,
                                lattice.reference.column, lattice.reference_l, lattice.step_l)};
        if (SkySurface{}.clearance(lattice.l(pixel.column), lattice.m(pixel.row)) > 0) {
            pixels.push_back(pixel);
        }
    }
    return pixels;
}

} // namespace

int affordable_check_pixels(const Workload& workload, int images) {
    constexpr double nanoseconds = 8e6;
    const double per_pixel =
        static_cast<double>(workload.samples.size()) * workload.passes * 2 * workload.rates.direct_term;
    return static_cast<int>(clamped(nanoseconds / per_pixel / images, 32.0, 4096.0)) / 32 * 32;
}

void ErrorSums::merge(const ErrorSums& other) {
    difference += other.difference;
    exact += other.exact;
    pixels += other.pixels;
}

std::optional<double> ErrorSums::relative() const {
    return exact > 0 ? std::optional(std::sqrt(difference / exact)) : std::nullopt;
}

ErrorSums measure_error(Imager& imager, const Raster& image, const Lattice& lattice, int pixels, Progress& progress) {
    if (pixels == 0) {
        return {};
    }
    const std::vector<Pixel> places = spread_pixels(lattice, pixels);
    const std::vector<double> exact = imager.exact_values(lattice, places, progress);
    const std::vector<double> found = image.values_at(places);
    ErrorSums sums;
    for (std::size_t i = 0; i < places.size(); ++i) {
        sums.merge({std::pow(found[i] - exact[i], 2), exact[i] * exact[i], 1});
    }
    return sums;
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

void visit_some_samples(const Visibilities& visibilities, const std::optional<Selection>& selection,
                        const std::function<void(const Row&, double)>& visit) {
    constexpr std::size_t most = 6000;
    const SampleView samples = visibilities.view();
    Random random(1);
    const std::size_t count = lesser(most, samples.shape.size());
    const double stride = static_cast<double>(samples.shape.size()) / static_cast<double>(count);
    for (std::size_t i = 0; i < count; ++i) {
        const auto index =
            static_cast<std::size_t>((static_cast<double>(i) + random.uniform()) * stride) % samples.shape.size();
        const Row& row = samples.rows[index / samples.shape.columns];
        const std::size_t entry = row.first_frequency + index % samples.shape.columns;
        const double scale = samples.inverse_wavelengths[entry];
        if (samples.weights[index] > 0 &&
            (!selection || (selection->frequencies[entry] != 0 && selection->ranges.hold(row, scale)))) {
            visit(row, scale);
        }
    }
}

Scatter uv_coverage(const Visibilities& visibilities, const std::optional<Selection>& selection) {
    const double longest = visibilities.longest_baseline();
    const int thousands = longest < 2e3 ? 0 : longest < 2e6 ? 1 : 2;
    const std::string unit = std::array{"λ", "kλ", "Mλ"}[thousands];
    Scatter scatter{.title = "uv coverage", .x_label = "u (" + unit + ")", .y_label = "v (" + unit + ")"};
    visit_some_samples(visibilities, selection,
                       [&, per_unit = std::pow(1e-3, thousands)](const Row& row, double scale) {
                           scale *= per_unit;
                           scatter.x.insert(scatter.x.end(), {row.u * scale, -row.u * scale});
                           scatter.y.insert(scatter.y.end(), {row.v * scale, -row.v * scale});
                       });
    return scatter;
}

} // namespace phasor::radio
