#include "core/radio/beam.hpp"

#include "core/base/least_squares.hpp"

namespace phasor::radio {
namespace {

/// Empty if the lobe reaches the edge.
std::vector<Pixel> main_lobe(std::span<const float> psf, const Lattice& lattice) {
    const Shape shape = lattice.shape;
    std::vector<bool> seen(shape.size());
    std::vector lobe{lattice.reference};
    seen[shape.index(lattice.reference.row, lattice.reference.column)] = true;
    for (std::size_t next = 0; next < lobe.size(); ++next) {
        const auto [row, column] = lobe[next];
        if (row == 0 || column == 0 || row == shape.rows - 1 || column == shape.columns - 1) {
            return {};
        }
        for (const Pixel neighbour :
             {Pixel{row - 1, column}, {row + 1, column}, {row, column - 1}, {row, column + 1}}) {
            const std::size_t index = shape.index(neighbour.row, neighbour.column);
            if (!seen[index] && psf[index] >= 0.5) {
                seen[index] = true;
                lobe.push_back(neighbour);
            }
        }
    }
    return lobe;
}

} // namespace

std::optional<Beam> fit_beam(std::span<const float> psf, const Lattice& lattice) {
    const std::vector<Pixel> lobe = main_lobe(psf, lattice);
    if (lobe.size() < 5) {
        return std::nullopt;
    }
    // -ln(psf) = a east^2 + 2 b east north + c north^2. Scaling by the value makes it a fit to the PSF itself.
    std::vector<Column> basis(3);
    Column target;
    for (const Pixel pixel : lobe) {
        const double value = psf[lattice.shape.index(pixel.row, pixel.column)];
        const double east = lattice.reference.column - pixel.column;
        const double north = pixel.row - lattice.reference.row;
        basis[0].push_back(value * east * east);
        basis[1].push_back(value * 2 * east * north);
        basis[2].push_back(value * north * north);
        target.push_back(-value * std::log(value));
    }
    const Column fit = solve_least_squares(std::move(basis), {target}).front();
    const double mean = (fit[0] + fit[2]) / 2;
    const double spread = std::hypot((fit[0] - fit[2]) / 2, fit[1]);
    if (!(mean > spread)) {
        return std::nullopt;
    }
    const auto width = [&](double curvature) { return 2 * std::sqrt(std::numbers::ln2 / curvature) * lattice.step_m; };
    return Beam{width(mean - spread), width(mean + spread), std::atan2(-2 * fit[1], fit[0] - fit[2]) / 2};
}

} // namespace phasor::radio
