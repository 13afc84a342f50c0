#include "core/radio/plan/working_image.hpp"

#include "core/radio/data/visibilities.hpp"
#include "core/radio/plan/facets.hpp"
#include "core/radio/plan/kernel.hpp"

namespace phasor::radio {
namespace {

struct Span {
    double low = HUGE_VAL;
    double high = -HUGE_VAL;

    void include(double value) {
        low = lesser(low, value);
        high = greater(high, value);
    }
    [[nodiscard]] double middle() const { return (low + high) / 2; }
    /// An odd count, with room on both sides for the interpolation kernel.
    [[nodiscard]] double pixels(double step) const { return 2 * std::ceil((high - low) / 2 / step) + max_support + 3; }
};

} // namespace

SkySurface fit_baseline_plane(const Visibilities& visibilities) {
    constexpr int most_rows = 2048;
    const SampleView samples = visibilities.view();
    std::array<double, 5> sums{};
    auto& [uu, uv, vv, uw, vw] = sums;
    for (std::int64_t index = 0; index < samples.shape.rows; index += 1 + (samples.shape.rows - 1) / most_rows) {
        const Row& row = samples.rows[index];
        uu += row.u * row.u;
        uv += row.u * row.v;
        vv += row.v * row.v;
        uw += row.u * row.w;
        vw += row.v * row.w;
    }
    visibilities.ranks().add_up(sums);
    const double damping = 1e-9 * (uu + vv); // for baselines that all lie on one line
    uu += damping;
    vv += damping;
    const double determinant = uu * vv - uv * uv;
    return determinant > 0 ? SkySurface{(uw * vv - vw * uv) / determinant, (vw * uu - uw * uv) / determinant}
                           : SkySurface{};
}

std::optional<Lattice> working_lattice(const Lattice& image, const SkySurface& surface, const Coverage& coverage,
                                       double w_max, double band) {
    constexpr double least_elevation = 0.3; // its sine
    constexpr double most_pixels = 1 << 17;
    const double elevation_scale = std::sqrt(1 + surface.a * surface.a + surface.b * surface.b);

    Span east;
    Span north;
    for (const auto [l, m] : corners_of(image, {{}, image.shape})) {
        const double height = SkySurface{}.height(l, m);
        if (l * l + m * m >= 1 || 1 + height - surface.a * l - surface.b * m < least_elevation * elevation_scale) {
            return std::nullopt;
        }
        for (const double drop : {0.0, height}) {
            east.include(l + surface.a * drop);
            north.include(m + surface.b * drop);
        }
    }

    // Fringes are finer than u and v alone make them, by w' times the surface's slope. That slope is taken from a
    // first lattice that ignores it, which is coarser and so has the wider margin.
    Lattice lattice;
    Corner fringes{greater<double>(coverage.u_max, band / (8 * std::abs(image.step_l))),
                   greater<double>(coverage.v_max, band / (8 * image.step_m))};
    for (int pass = 0; pass < 2; ++pass) {
        const double columns = east.pixels(band / fringes.l);
        const double rows = north.pixels(band / fringes.m);
        if (greater(rows, columns) > most_pixels) {
            return std::nullopt;
        }
        const Shape shape{static_cast<int>(rows), static_cast<int>(columns)};
        lattice = {
            shape,           {shape.rows / 2, shape.columns / 2}, east.middle(), north.middle(), band / fringes.l,
            band / fringes.m};
        for (const auto [l, m] : corners_of(lattice, {{}, shape})) {
            if (surface.clearance(l, m) < std::pow(least_elevation * elevation_scale / 2, 2)) {
                return std::nullopt;
            }
            fringes.l = greater(fringes.l, coverage.u_max + w_max * std::abs(surface.slope_l(l, m)));
            fringes.m = greater(fringes.m, coverage.v_max + w_max * std::abs(surface.slope_m(l, m)));
        }
    }
    return lattice;
}

} // namespace phasor::radio
