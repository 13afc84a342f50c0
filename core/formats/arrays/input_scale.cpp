#include "core/formats/arrays/input_scale.hpp"

#include "core/base/decibels.hpp"
#include "core/image/device_raster.hpp"

#include <algorithm>

namespace phasor {
namespace {

// As powers of two, in amplitude. Within these, products of two powers still fit in a float.
constexpr int least_ordinary = -20;
constexpr int most_ordinary = 24;
/// No one scale suits values that lie further apart. The largest are then fill values, or the smallest are rounding.
constexpr int widest_span = 64;

struct Largest {
    float value = 0;

    void merge(const Largest& other) { value = greater(value, other.value); }
};

float finite_size(float value) {
    return std::abs(value) <= std::numeric_limits<float>::max() ? std::abs(value) : 0;
}

float largest_size(const HostArray& array) {
    const float* numbers = array.numbers.data();
    const auto measure = [=](Largest& total, std::size_t first, int count) {
        float high = 0;
        PHASOR_VECTOR_REDUCTION(reduction(max : high))
        for (int i = 0; i < count; ++i) {
            const float size = finite_size(numbers[first + i]);
            high = size > high ? size : high;
        }
        total.merge({high});
    };
    return reduce_runs<Cpu, Largest>({array.shape.rows, array.shape.columns * array.parts()}, measure).value;
}

/// The median of a few values from all over, without zeros.
std::optional<float> typical_size(const HostArray& array) {
    constexpr std::size_t probes = 1024;
    const std::size_t count = array.shape.size() * array.parts();
    std::vector<float> sizes;
    for (std::size_t index = 0; index < count; index += divide_up(count, probes) | 1U) {
        if (const float size = finite_size(array.numbers.data()[index]); size > 0) {
            sizes.push_back(size);
        }
    }
    if (sizes.empty()) {
        return std::nullopt;
    }
    const auto middle = sizes.begin() + std::ssize(sizes) / 2;
    std::ranges::nth_element(sizes, middle);
    return *middle;
}

class ScaledRaster final : public Raster {
public:
    ScaledRaster(std::shared_ptr<const Raster> working, InputScale scale, Reading reading)
        : working_(std::move(working)), scale_(scale), reading_(reading) {}

    [[nodiscard]] const std::shared_ptr<const Raster>& working() const { return working_; }
    [[nodiscard]] InputScale scale() const { return scale_; }
    [[nodiscard]] Shape shape() const override { return working_->shape(); }
    [[nodiscard]] bool is_complex() const override { return working_->is_complex(); }

    [[nodiscard]] Statistics statistics() const override {
        Statistics found = working_->statistics();
        found.minimum = shown(found.minimum);
        found.maximum = shown(found.maximum);
        found.sum = std::ldexp(found.sum, 2 * scale_.exponent);
        found.sum_of_squares = std::ldexp(found.sum_of_squares, 4 * scale_.exponent);
        return found;
    }

    [[nodiscard]] std::shared_ptr<const Raster> read_as(Reading reading) const override {
        return std::make_shared<ScaledRaster>(working_->read_as(reading), scale_, reading);
    }

    [[nodiscard]] std::shared_ptr<const Raster> minus(const Raster& other) const override {
        const Excerpt whole{shape()};
        std::vector<float> gaps = read(whole);
        std::ranges::transform(gaps, other.read_as(reading_)->read(whole), gaps.begin(), [&](float own, float theirs) {
            return reading_ == Reading::phase ? std::remainder(own - theirs, static_cast<float>(2 * pi)) : own - theirs;
        });
        return make_raster(Buffer<float, Cpu>::copy_of(gaps), shape(), Reading::extreme);
    }

    [[nodiscard]] std::vector<float> read(const Excerpt& excerpt) const override {
        return all_shown(working_->read(excerpt));
    }
    [[nodiscard]] std::vector<double> values_at(std::span<const Pixel> pixels) const override {
        return all_shown(working_->values_at(pixels));
    }
    [[nodiscard]] std::vector<float> sorted_sample(int most) const override {
        return all_shown(working_->sorted_sample(most));
    }
    [[nodiscard]] HostPixels crop(const Region& region) const override { return stored(working_->crop(region)); }
    [[nodiscard]] HostPixels to_host() const override { return stored(working_->to_host()); }

private:
    [[nodiscard]] double shown(double value) const {
        if (reading_ == Reading::phase) {
            return value;
        }
        if (reading_ != Reading::decibels) {
            return std::ldexp(value, reading_ == Reading::amplitude ? scale_.exponent : 2 * scale_.exponent);
        }
        // Silence must stay below every level.
        return value + (value <= silence_db ? lesser(scale_.decibels(), 0.0) : scale_.decibels());
    }

    template <class Real>
    [[nodiscard]] std::vector<Real> all_shown(std::vector<Real> values) const {
        std::ranges::transform(values, values.begin(), [&](Real value) { return static_cast<Real>(shown(value)); });
        return values;
    }

    [[nodiscard]] HostPixels stored(HostPixels pixels) const {
        if (auto* pairs = std::get_if<std::vector<Complex<float>>>(&pixels)) {
            for (Complex<float>& pair : *pairs) {
                pair = {std::ldexp(pair.re, scale_.exponent), std::ldexp(pair.im, scale_.exponent)};
                if (std::isinf(pair.re) || std::isinf(pair.im)) {
                    throw Error("in the input's units, the result is too large for single precision");
                }
            }
            return pixels;
        }
        std::vector<double> powers = converted<double>(std::move(pixels));
        std::ranges::transform(powers, powers.begin(),
                               [&](double power) { return std::ldexp(power, 2 * scale_.exponent); });
        return powers;
    }

    std::shared_ptr<const Raster> working_;
    InputScale scale_;
    Reading reading_;
};

} // namespace

double InputScale::decibels() const {
    return exponent * phasor::decibels(4);
}

InputScale normalise(HostArray& array, Magnitudes magnitudes) {
    const float largest = largest_size(array);
    if (largest == 0) {
        return {};
    }
    const int order = magnitudes == Magnitudes::powers ? 2 : 1;
    const int top = std::ilogb(largest) / order;
    const int typical = std::ilogb(typical_size(array).value_or(largest)) / order;
    if ((typical >= least_ordinary && top <= most_ordinary) || top - typical > widest_span) {
        return {};
    }
    const int exponent = greater(typical, top - most_ordinary);
    const double factor = std::ldexp(1.0, -order * exponent);
    const Shape shape{array.shape.rows, array.shape.columns * array.parts()};
    float* numbers = array.numbers.data();
    Cpu::for_each(shape, [=](int row, int column) {
        float& value = numbers[shape.index(row, column)];
        value = static_cast<float>(value * factor);
    });
    return {exponent};
}

Layer in_file_units(Layer layer, InputScale scale) {
    if (scale.exponent != 0 && layer.raster) {
        layer.fill(std::make_shared<ScaledRaster>(layer.raster, scale, Reading::decibels));
    }
    return layer;
}

WorkingLayer in_working_units(Layer layer) {
    const auto scaled = std::dynamic_pointer_cast<const ScaledRaster>(layer.raster);
    if (!scaled) {
        return {std::move(layer), {}};
    }
    layer.fill(scaled->working());
    return {std::move(layer), scaled->scale()};
}

} // namespace phasor
