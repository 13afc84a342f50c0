#include "core/image/similarity.hpp"

#include "core/base/decibels.hpp"
#include "core/device/cpu.hpp"

#include <algorithm>

namespace phasor {
namespace {

struct Sum {
    double value = 0;

    void merge(Sum other) { value += other.value; }
};

constexpr int side = 7;

double window_ssim(const float* image, const float* reference, Shape shape, double peak) {
    double sum_a = 0;
    double sum_b = 0;
    double squares = 0;
    double products = 0;
    for (int row = 0; row < side; ++row) {
        for (int column = 0; column < side; ++column) {
            const double a = image[shape.index(row, column)];
            const double b = reference[shape.index(row, column)];
            sum_a += a;
            sum_b += b;
            squares += a * a + b * b;
            products += a * b;
        }
    }
    constexpr double count = side * side;
    const double cross = sum_a * sum_b / count;
    const double own = (sum_a * sum_a + sum_b * sum_b) / count;
    const double c1 = 1e-4 * peak * peak;
    const double c2 = 9e-4 * peak * peak;
    return (2 * cross / count + c1) / (own / count + c1) * (2 * (products - cross) / (count - 1) + c2) /
           ((squares - own) / (count - 1) + c2);
}

} // namespace

Similarity similarity(std::span<const float> image, std::span<const float> reference, Shape shape) {
    const double peak = std::ranges::max(reference);
    const Sum squares = Cpu::reduce<Sum>(shape, [&](Sum& sum, int row, int column) {
        const double difference = image[shape.index(row, column)] - reference[shape.index(row, column)];
        sum.value += difference * difference;
    });
    const Shape windows{greater(shape.rows - side + 1, 0), greater(shape.columns - side + 1, 0)};
    const Sum ssim = Cpu::reduce<Sum>(windows, [&](Sum& sum, int row, int column) {
        sum.value += window_ssim(&image[shape.index(row, column)], &reference[shape.index(row, column)], shape, peak);
    });
    const double mse = squares.value / static_cast<double>(shape.size()) / (peak * peak);
    return {mse, -decibels(mse), ssim.value / static_cast<double>(windows.size())};
}

} // namespace phasor
