#include "core/radio/clean/beam.hpp"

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
    return GaussianShape{fit[0], -fit[1], fit[2]}.widths(lattice.step_m);
}

// East is to the left, which turns the sign of the cross term.
std::optional<Beam> GaussianShape::widths(double cell) const {
    const double mean = (xx + yy) / 2;
    const double spread = std::hypot((xx - yy) / 2, xy);
    if (!(mean > spread)) {
        return std::nullopt;
    }
    const auto width = [&](double curvature) { return 2 * std::sqrt(std::numbers::ln2 / curvature) * cell; };
    return Beam{width(mean - spread), width(mean + spread), std::atan2(2 * xy, xx - yy) / 2};
}

GaussianShape shape_of(const Beam& beam, double cell) {
    const double along = std::numbers::ln2 * std::pow(2 * cell / beam.major, 2);
    const double across = std::numbers::ln2 * std::pow(2 * cell / beam.minor, 2);
    const double sine = std::sin(beam.position_angle);
    const double cosine = std::cos(beam.position_angle);
    return {along * sine * sine + across * cosine * cosine, (across - along) * sine * cosine,
            along * cosine * cosine + across * sine * sine};
}

Stamp beam_stamp(const Beam& beam, const Lattice& lattice) {
    constexpr double exponent = 12; // at the stamp's edge
    const GaussianShape gaussian = shape_of(beam, lattice.step_m);
    const auto reach = [&](double other_curvature, int pixels) {
        return static_cast<int>(
            lesser<double>(std::sqrt(exponent * other_curvature) * gaussian.area() / pi + 1, pixels));
    };
    const Pixel middle{reach(gaussian.xx, lattice.shape.rows), reach(gaussian.yy, lattice.shape.columns)};
    Stamp stamp{{2 * middle.row + 1, 2 * middle.column + 1}};
    stamp.values.resize(stamp.shape.size());
    for (std::size_t index = 0; index < stamp.shape.size(); ++index) {
        const Pixel pixel = stamp.shape.pixel(index);
        stamp.values[index] = static_cast<float>(gaussian.at(pixel.column - middle.column, pixel.row - middle.row));
    }
    return stamp;
}

} // namespace phasor::radio
