#include "core/formats/arrays/array_repairs.hpp"

#include "core/image/device_raster.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace phasor {
namespace {

struct Moments {
    Complex<double> sum{};
    double power = 0;

    void merge(const Moments& other) {
        sum += other.sum;
        power += other.power;
    }
};

} // namespace

void blank_non_finite(HostArray& array) {
    const std::size_t parts = array.parts();
    const auto blanked = reduce_runs<Cpu, Count>(array.shape, [&](Count& count, std::size_t first, int values) {
        float* line = array.numbers.data() + first * parts;
        const std::size_t length = values * parts;
        unsigned flaws = 0;
        for (std::size_t index = 0; index < length; ++index) {
            flaws |= std::abs(line[index]) <= std::numeric_limits<float>::max() ? 0 : 1;
        }
        for (float* value = line; flaws != 0 && value < line + length; value += parts) {
            if (!std::isfinite(value[0]) || !std::isfinite(value[parts - 1])) {
                value[0] = value[parts - 1] = 0;
                ++count.value;
            }
        }
    });
    if (blanked.value > 0) {
        array.notes.push_back(
            fmt::format("{} values were not finite, and were taken as zero", format_count(blanked.value)));
    }
}

void remove_offset(HostArray& array) {
    const Shape shape = array.shape;
    Complex<float>* samples = array.pairs();
    const int gap = divide_up(shape.rows, 500) | 1;
    const Shape probed{divide_up(shape.rows, gap), shape.columns};
    const auto moments = Cpu::reduce<Moments>(probed, [=](Moments& total, int row, int column) {
        const Complex<double> sample{samples[shape.index(row * gap, column)].re,
                                     samples[shape.index(row * gap, column)].im};
        total.merge({sample, sample.norm()});
    });
    const auto count = static_cast<double>(probed.size());
    const Complex<double> mean = moments.sum * (1 / count);
    if (mean.norm() > (0.002 + 50 / count) * moments.power / count) {
        const Complex<float> shift{static_cast<float>(-mean.re), static_cast<float>(-mean.im)};
        Cpu::for_each(shape, [=](int row, int column) { samples[shape.index(row, column)] += shift; });
        array.notes.push_back(fmt::format("an offset of {:.3g}{:+.3g}i was taken from the samples", mean.re, mean.im));
    }
}

void swap_iq(HostArray& array) {
    if (!array.is_complex) {
        throw UsageError("swap-iq needs complex samples, and these are real");
    }
    const Shape shape = array.shape;
    Complex<float>* samples = array.pairs();
    Cpu::for_each(shape, [=](int row, int column) {
        Complex<float>& sample = samples[shape.index(row, column)];
        sample = {sample.im, sample.re};
    });
}

} // namespace phasor
