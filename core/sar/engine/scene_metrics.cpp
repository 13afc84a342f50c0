#include "core/sar/engine/scene_metrics.hpp"

#include "core/base/decibels.hpp"
#include "core/image/similarity.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace phasor::sar {
namespace {

/// The standard deviation over the mean, from the sums of `count` values and of their squares.
double spread(double count, double sum, double squares) {
    return std::sqrt(greater(count * squares / (sum * sum) - 1, 0.0));
}

} // namespace

void add_sharpness(Result& result, const PowerSums& sums) {
    if (sums.power > 0) {
        const auto pixels = static_cast<double>(result.layer("image").raster->shape().size());
        const double contrast = spread(pixels, sums.power, sums.squares);
        result.metrics.insert(result.metrics.end(),
                              {{"entropy", "Entropy", sums.entropy(), fmt::format("{:.3f}", sums.entropy())},
                               {"contrast", "Contrast", contrast, fmt::format("{:.4g}", contrast), true}});
    }
}

void add_radiometric_resolution(Result& result, const Layer& layer) {
    constexpr Shape squares{8, 8};
    const Region area = layer.outlines.empty() ? Region{{}, layer.raster->shape()} : layer.outlines.front();
    const Shape square{lesser(area.shape.rows, 24), lesser(area.shape.columns, 24)};
    std::vector<double> spreads;
    for (std::size_t index = 0; index < squares.size(); ++index) {
        const Pixel place = squares.pixel(index);
        const int row = area.first.row + (area.shape.rows - square.rows) * place.row / (squares.rows - 1);
        const int column =
            area.first.column + (area.shape.columns - square.columns) * place.column / (squares.columns - 1);
        double sum = 0;
        double sum_of_squares = 0;
        for (const float level : layer.raster->read({square, 1.0 * row, 1.0 * column})) {
            const double power = level > silence_db ? power_at(level) : 0;
            sum += power;
            sum_of_squares += power * power;
        }
        if (sum > 0) {
            spreads.push_back(spread(static_cast<double>(square.size()), sum, sum_of_squares));
        }
    }
    if (!spreads.empty()) {
        std::ranges::sort(spreads);
        const double resolution = decibels(1 + spreads[spreads.size() / 2]);
        result.metrics.push_back(
            {"radiometric_resolution_db", "Radiometric res.", resolution, fmt::format("{:.2f} dB", resolution)});
    }
}

Amplitudes amplitudes_of(const HostPixels& pixels, Shape shape, InputScale scale) {
    Amplitudes amplitudes{shape, std::vector<float>(shape.size()), scale};
    if (const auto* complex = std::get_if<std::vector<Complex<float>>>(&pixels)) {
        std::ranges::transform(*complex, amplitudes.values.begin(),
                               [](Complex<float> z) { return std::sqrt(z.norm()); });
    } else {
        std::ranges::transform(std::get<std::vector<float>>(pixels), amplitudes.values.begin(),
                               [](float power) { return std::sqrt(greater(power, 0.0F)); });
    }
    return amplitudes;
}

void add_similarity(Result& result, const Amplitudes& image, Amplitudes reference) {
    if (image.shape != reference.shape) {
        result.notes.emplace_back(
            fmt::format("no MSE, PSNR or SSIM: this image is {} x {}, and the one to compare is {} x {}",
                        image.shape.rows, image.shape.columns, reference.shape.rows, reference.shape.columns));
        return;
    }
    if (const int exponent = reference.scale.exponent - image.scale.exponent; exponent != 0) {
        std::ranges::transform(reference.values, reference.values.begin(),
                               [&](float value) { return std::ldexp(value, exponent); });
    }
    const auto [mse, psnr, ssim] = similarity(image.values, reference.values, image.shape);
    if (!std::isfinite(ssim) || !std::isfinite(mse)) {
        result.notes.emplace_back("no MSE, PSNR or SSIM: the image to compare is black, or under 7 pixels wide");
        return;
    }
    result.metrics.insert(result.metrics.end(),
                          {{"mse", "MSE", mse, fmt::format("{:.3g}", mse)},
                           {"psnr_db", "PSNR", psnr, mse > 0 ? fmt::format("{:.2f} dB", psnr) : "identical", true},
                           {"ssim", "SSIM", ssim, fmt::format("{:.4f}", ssim), true}});
}

} // namespace phasor::sar
