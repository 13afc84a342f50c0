#include "core/radio/sources/source_on_sky.hpp"

namespace phasor::radio {
namespace {

/// Away from the centre the projection turns north and shortens what points outward. This undoes both.
Beam widths_at(SkyPosition position, const GaussianShape& shape, const SkyFrame& frame) {
    const double hour = position.right_ascension - frame.centre.right_ascension;
    const double sine = std::sin(position.declination);
    const double sine_at_centre = std::sin(frame.centre.declination);
    const ImagePoint west{std::cos(hour), -sine_at_centre * std::sin(hour)};
    const ImagePoint north{sine * std::sin(hour), std::cos(position.declination) * std::cos(frame.centre.declination) +
                                                      sine * sine_at_centre * std::cos(hour)};
    const auto between = [&](ImagePoint a, ImagePoint b) {
        return shape.xx * a.x * b.x + shape.xy * (a.x * b.y + a.y * b.x) + shape.yy * a.y * b.y;
    };
    return GaussianShape{between(west, west), between(west, north), between(north, north)}
        .widths(frame.cell)
        .value_or(Beam{NAN, NAN, NAN});
}

/// The extent of an ellipse along a position angle.
double width_along(const Beam& ellipse, double angle) {
    const double turn = angle - ellipse.position_angle;
    return std::hypot(ellipse.major * std::cos(turn), ellipse.minor * std::sin(turn));
}

// A least-squares fit is linear in small noise. Where the noise is correlated as the beam is, each variance is then a
// Gaussian integral over spatial frequency. It depends only on t = 2 / (2 + (beam / source)^2) along the two axes.
SourceOnSky::Errors errors_of(const FoundSource& source, const Beam& widths, const Beam& beam) {
    const auto t_of = [&](double width, double angle) {
        return 2 / (2 + std::pow(width_along(beam, angle) / width, 2));
    };
    const double along = t_of(widths.major, widths.position_angle);
    const double across = t_of(widths.minor, widths.position_angle + pi / 2);
    const double height = std::abs(source.flux) * beam.major * beam.minor / (widths.major * widths.minor);
    // The relative error of the height, were the shape known.
    const double relative = 2 * std::pow((1 - along) * (1 - across), 0.25) * source.noise / height;

    const auto shift = [&](double width, double t) {
        return relative * width * std::sqrt(t / (4 * std::numbers::ln2));
    };
    const Beam shifts{shift(widths.major, along), shift(widths.minor, across), widths.position_angle};
    SourceOnSky::Errors errors{.flux = relative * std::abs(source.flux),
                               .peak = relative * height,
                               .east = width_along(shifts, pi / 2),
                               .north = width_along(shifts, 0),
                               .widths = {NAN, NAN, NAN}};
    if (source.kind == FoundSource::Kind::point) {
        return errors;
    }
    const double mean = (along + across) / 2;
    const double spread = std::hypot(along, across) / std::numbers::sqrt2;
    errors.flux *= std::hypot(2 - mean, spread);
    errors.peak *= std::hypot(mean, spread);
    const auto stretch = [&](double width, double t) { return relative * width * std::sqrt(3 * t * t - 2 * t + 1); };
    const double turn =
        2 * relative * std::sqrt(along * across) / (widths.major / widths.minor - widths.minor / widths.major);
    errors.widths = {stretch(widths.major, along), stretch(widths.minor, across), lesser(turn, pi / 2)};
    if (source.kind == FoundSource::Kind::extended) {
        errors.flux = source.noise * std::sqrt(source.beams_summed);
        errors.peak = source.noise;
    }
    return errors;
}

} // namespace

SourceOnSky on_the_sky(const FoundSource& source, const GaussianShape& beam, const SkyFrame& frame) {
    const SkyPosition position = frame.to_sky(source.fit.centre).value_or(SkyPosition{NAN, NAN});
    const Beam widths = widths_at(position, source.fit.shape, frame);
    return {position, widths, errors_of(source, widths, widths_at(position, beam, frame))};
}

} // namespace phasor::radio
