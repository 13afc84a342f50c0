#include "core/unwrap/engine/simulator.hpp"

#include "core/base/random.hpp"
#include "core/device/fft.hpp"

namespace phasor::unwrap {
namespace {

/// In the order of the `scene` parameter's choices.
enum class Scene : std::uint8_t { terrain, volcano, fault, sonar };

using Field = std::vector<float>;

/// Noise whose amplitude falls with frequency to the power `exponent`, with no mean and unit variance.
Field fractal(Shape shape, float exponent, std::size_t seed) {
    const Shape period{fast_fft_length(shape.rows), fast_fft_length(shape.columns)};
    Buffer<Complex<float>, Cpu> spectrum(period.size());
    parallel_for(period.rows, [&](std::size_t row) {
        Random random(seed, row);
        const auto fy = static_cast<float>(std::remainder(static_cast<double>(row) / period.rows, 1));
        for (int column = 0; column < period.columns; ++column) {
            const float fx =
                static_cast<float>(lesser(column, period.columns - column)) / static_cast<float>(period.columns);
            spectrum.data()[row * period.columns + column] =
                random.normal_pair() * std::pow(400 * std::sqrt(fx * fx + fy * fy) + 1, -exponent);
        }
    });
    spectrum.data()[0] = {};
    Cpu::fft(spectrum.data(), period, 1);
    Field field(shape.size());
    double squares = 0;
    for (int row = 0; row < shape.rows; ++row) {
        for (int column = 0; column < shape.columns; ++column) {
            squares += std::pow(field[shape.index(row, column)] = spectrum.data()[period.index(row, column)].re, 2);
        }
    }
    const auto scale = static_cast<float>(std::sqrt(static_cast<double>(field.size()) / squares));
    Cpu::for_each_index(field.size(), [&](std::size_t index) { field[index] *= scale; });
    return field;
}

double rms_slope(const Field& field, Shape shape) {
    double squares = 0;
    for (int row = 0; row < shape.rows; ++row) {
        for (int column = 1; column < shape.columns; ++column) {
            squares += std::pow(field[shape.index(row, column)] - field[shape.index(row, column - 1)], 2);
        }
    }
    return std::sqrt(squares / shape.rows / (shape.columns - 1));
}

struct Ground {
    Scene scene;
    Shape shape;
    double slope;
    double best_coherence;
    double worst_coherence;
    double size = lesser(shape.rows, shape.columns);

    /// From the middle, in units of the shorter side.
    [[nodiscard]] std::pair<double, double> place(Pixel pixel) const {
        return {(pixel.column - shape.columns / 2.0) / size, (pixel.row - shape.rows / 2.0) / size};
    }

    /// Along the fault and across it.
    [[nodiscard]] std::pair<double, double> place_by_fault(Pixel pixel) const {
        const auto [x, y] = place(pixel);
        return {0.95 * x + 0.31 * y, 0.95 * y - 0.31 * x};
    }

    /// `relief` has unit slope.
    [[nodiscard]] double phase(Pixel pixel, double relief) const {
        const auto [x, y] = place(pixel);
        if (scene == Scene::volcano) { // a Mogi source, seen from one side
            constexpr double depth = 0.2;
            return slope *
                   (0.6 * size * depth * depth * (depth + 0.4 * x) * std::pow(x * x + y * y + depth * depth, -1.5) +
                    0.15 * relief);
        }
        if (scene == Scene::fault) { // the slip dies out before the fault's ends
            const auto [along, across] = place_by_fault(pixel);
            const double slip = std::pow(greater(1 - along * along / 0.25, 0.0), 2);
            return slope * (0.25 * size * slip * std::atan(0.15 / (across + 1e-9)) + 0.15 * relief);
        }
        return slope * (relief + (scene == Scene::sonar ? 0.2 * pixel.row : 0));
    }

    [[nodiscard]] double coherence(Pixel pixel, double patch) const {
        if (const auto [along, across] = place_by_fault(pixel);
            scene == Scene::fault && std::abs(along) < 0.48 && std::abs(across) * size < 2) {
            return 0; // the rupture churns the ground
        }
        const double share = 1 / (1 + std::exp(-2 * (patch + 1.3)));
        const double fade = scene == Scene::sonar ? 1 - std::pow(1.0 * pixel.row / shape.rows, 2) : 1;
        return std::lerp(worst_coherence, best_coherence, share * fade);
    }
};

/// Sums over the looks of one pixel.
struct Products {
    Complex<float> cross;
    float first;
    float second;

    void add(const Products& other) {
        cross += other.cross;
        first += other.first;
        second += other.second;
    }
};

Products observe(float coherence, int looks, Random& random) {
    Products sums{};
    for (int look = 0; look < looks; ++look) {
        const Complex<float> first = random.normal_pair();
        Complex<float> second = first * coherence;
        second += random.normal_pair() * std::sqrt(1 - coherence * coherence);
        sums.add({first * second.conjugate(), first.norm(), second.norm()});
    }
    return sums;
}

HostArray estimate_coherence(const std::vector<Products>& products, Shape shape) {
    HostArray coherence(shape, false);
    parallel_for(shape.rows, [&](std::size_t index) {
        const auto row = static_cast<int>(index);
        std::vector<Products> columns(shape.columns + 4);
        for (int y = greater(row - 2, 0); y < lesser(row + 3, shape.rows); ++y) {
            for (int column = 0; column < shape.columns; ++column) {
                columns[column + 2].add(products[shape.index(y, column)]);
            }
        }
        for (int column = 0; column < shape.columns; ++column) {
            Products sums{};
            for (int x = column; x < column + 5; ++x) {
                sums.add(columns[x]);
            }
            coherence.numbers.data()[shape.index(row, column)] =
                lesser(std::sqrt(sums.cross.norm() / (sums.first * sums.second)), 1.0F);
        }
    });
    return coherence;
}

} // namespace

Interferogram simulate(const Settings& settings, Progress& progress) {
    const Shape shape{settings.integer("rows"), settings.integer("columns")};
    const double best = settings.number("best-coherence");
    const Ground ground{settings.choice<Scene>("scene"), shape, settings.number("slope"), best,
                        lesser(settings.number("worst-coherence"), best)};
    require_memory(48.0 * static_cast<double>(shape.size()), free_bytes<Cpu>(), "simulating a scene of this size");
    const std::size_t seed = 4 * static_cast<std::size_t>(settings.integer("seed"));
    const auto looks = static_cast<int>(settings.optional_number("looks").value_or(usual_looks));
    const Field relief = fractal(shape, 2.4F, seed);
    const double relief_slope = rms_slope(relief, shape);
    progress.report(0.2);
    const Field patches = fractal(shape, 3, seed + 1);

    HostArray phase(shape, false);
    HostArray truth(shape, false);
    std::vector<Products> products(shape.size());
    parallel_for(shape.rows, [&](std::size_t row) {
        Random random(seed + 2, row);
        for (Pixel pixel{static_cast<int>(row), 0}; pixel.column < shape.columns; ++pixel.column) {
            const std::size_t index = shape.index(pixel.row, pixel.column);
            const double exact = ground.phase(pixel, relief[index] / relief_slope);
            products[index] = observe(static_cast<float>(ground.coherence(pixel, patches[index])), looks, random);
            const Complex<float> seen = products[index].cross * unit_phasor<float>(exact / (2 * pi));
            truth.numbers.data()[index] = static_cast<float>(exact);
            phase.numbers.data()[index] = std::atan2(seen.im, seen.re);
        }
        progress.throw_if_cancelled();
    });
    return {std::move(phase), estimate_coherence(products, shape), std::move(truth)};
}

} // namespace phasor::unwrap
