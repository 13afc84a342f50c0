#pragma once
// The guide is the phase that steers an unwrapper: in turns from -1/2 to 1/2, and NaN where there is no data.

#include "core/base/portable.hpp"
#include "core/unwrap/solver/grid.hpp"

namespace phasor::unwrap {

inline constexpr auto two_pi = static_cast<float>(2 * pi);

PHASOR_PORTABLE inline float wrapped_turns(float turns) {
    return turns - std::rint(turns);
}

PHASOR_PORTABLE inline float or_zero(float value) {
    return std::isnan(value) ? 0 : value;
}

PHASOR_PORTABLE inline std::int16_t angle_of(float turns) {
    return static_cast<std::int16_t>(static_cast<int>(std::rint(or_zero(turns) * turn)));
}

/// exp(2 pi i turns) for wrapped turns, to 1e-5; zero for NaN.
PHASOR_PORTABLE inline Complex<float> phasor_of(float turns) {
    const float half = or_zero(turns) * two_pi / 2;
    const float cosine = alternating_series<1, 9>(half * half);
    const float sine = half * alternating_series<2, 8>(half * half);
    return Complex<float>{(cosine - sine) * (cosine + sine), 2 * sine * cosine} * (std::isnan(turns) ? 0.0F : 1.0F);
}

/// The argument in turns, to 1e-5. Unlike atan2, it vectorises.
PHASOR_PORTABLE inline float turns_of(Complex<float> z) {
    const float x = std::abs(z.re);
    const float y = std::abs(z.im);
    const float ratio = lesser(x, y) / greater(greater(x, y), 1e-30F);
    const float half = ratio / (1 + std::sqrt(1 + ratio * ratio)); // the tangent of half the angle
    const float square = half * half;
    const float octant =
        half * (1 - square * (1.0F / 3 - square * (0.2F - square * (1.0F / 7 - square / 9)))) * (2 / two_pi);
    const float quadrant = y > x ? 0.25F - octant : octant;
    const float upper = z.re < 0 ? 0.5F - quadrant : quadrant;
    return z.im < 0 ? -upper : upper;
}

} // namespace phasor::unwrap
