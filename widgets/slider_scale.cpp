#include "widgets/slider_scale.hpp"

#include "core/base/portable.hpp"

namespace phasor {

using enum Parameter::Kind;

SliderScale::SliderScale(const Parameter& parameter, double anchor)
    : parameter_(&parameter), range_(parameter.slider),
      logarithmic_(parameter.kind != square && range_.low > 0 && range_.high >= 50 * range_.low) {
    if (parameter.relative_slider) {
        const auto end = [&](double factor) {
            return clamped(factor * anchor, parameter.allowed.low, parameter.allowed.high);
        };
        range_ = anchor < 0 ? Range{end(range_.high), end(range_.low)} : Range{end(range_.low), end(range_.high)};
    }
    if (parameter.kind != quantity && !logarithmic_) {
        steps_ = static_cast<int>(std::lround(straightened(range_.high) - straightened(range_.low)));
    }
}

double SliderScale::straightened(double value) const {
    if (logarithmic_) {
        return std::log(value);
    }
    return parameter_->kind == square ? std::sqrt(value) : parameter_->kind == odd ? (value + 1) / 2 : value;
}

int SliderScale::position(double value) const {
    const double low = straightened(range_.low);
    const double share =
        (straightened(clamped(value, range_.low, range_.high)) - low) / (straightened(range_.high) - low);
    return std::isnan(share) ? 0 : static_cast<int>(std::lround(share * steps_));
}

std::string SliderScale::text(int position) const {
    const double along = std::lerp(straightened(range_.low), straightened(range_.high), 1.0 * position / steps_);
    double value = logarithmic_ ? std::exp(along) : along;
    if (parameter_->kind == square) {
        value = along * along;
    } else if (parameter_->kind == odd) {
        value = 2 * along - 1;
    }
    if (parameter_->kind != quantity) {
        return parameter_->format(std::round(round_to_digits(value, 3)));
    }
    const bool near_zero = !logarithmic_ && std::abs(value) < 1e-9 * (range_.high - range_.low);
    const bool many_decades = logarithmic_ && range_.high > 1e5 * range_.low;
    return format_quantity(near_zero ? 0 : value, parameter_->dimension, many_decades ? 2 : 3);
}

} // namespace phasor
