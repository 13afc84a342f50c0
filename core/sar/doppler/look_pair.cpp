#include "core/sar/doppler/look_pair.hpp"

#include "core/device/fft.hpp"

#include <algorithm>
#include <array>

namespace phasor::sar {
namespace {

constexpr int most_pulses = 32;
constexpr int most_samples = 4096;
constexpr int fineness = 2; // cells to a sample, since amplitudes have twice the band

/// Compresses some samples of a pulse, into `fineness` times as many cells.
class Compressor {
public:
    Compressor(const Echoes& echoes, int first, int count) : echoes_(echoes), first_(first), count_(count) {
        const Radar& radar = echoes.radar;
        const auto half_pulse = static_cast<int>(radar.pulse_length * radar.sample_rate / 2);
        begin_ = greater(first - half_pulse, 0);
        end_ = lesser(first + count + half_pulse, radar.echoes.columns);
        filter_.resize(fast_fft_length(lesser(count + 2 * half_pulse, radar.echoes.columns + half_pulse)));
        const auto length = static_cast<int>(filter_.size());
        for (int bin = 0; bin < length; ++bin) {
            const double frequency = (2 * bin < length ? bin : bin - length) * radar.sample_rate / length;
            filter_[bin] =
                unit_phasor<float>(frequency * frequency / (2 * radar.chirp_rate)) * (1 / static_cast<float>(length));
        }
    }

    void operator()(int pulse, Complex<float>* cells) const {
        const auto length = static_cast<int>(filter_.size());
        auto line = Buffer<Complex<float>, Cpu>::zeroed(length);
        auto fine = Buffer<Complex<float>, Cpu>::zeroed(fineness * filter_.size());
        std::transform(echoes_.pulse(pulse) + begin_, echoes_.pulse(pulse) + end_, line.data(),
                       [sign = echoes_.is_conjugated ? -1.0F : 1.0F](Complex<float> z) {
                           return Complex<float>{z.re, sign * z.im};
                       });
        LineFft<float>(length, FftDirection::forward)(line.data());
        const int half = length / 2;
        std::transform(line.data(), line.data() + half, filter_.data(), fine.data(), std::multiplies());
        std::transform(line.data() + half, line.data() + length, filter_.data() + half,
                       fine.data() + fine.size() - half, std::multiplies());
        LineFft<float>(fineness * length, FftDirection::inverse)(fine.data());
        std::copy_n(fine.data() + fineness * (first_ - begin_), fineness * count_, cells);
    }

private:
    const Echoes& echoes_;
    int first_;
    int count_;
    int begin_;
    int end_;
    std::vector<Complex<float>> filter_;
};

struct Moments {
    double squares = 0;
    double fourths = 0;
};

// The innermost loops take their pointers by value. GCC does not vectorise one that reads them from a lambda's
// captures.

Moments moments_of(const float* values, int count) {
    double squares = 0;
    double fourths = 0;
    PHASOR_VECTOR_REDUCTION(reduction(+ : squares, fourths))
    for (int i = 0; i < count; ++i) {
        const double square = values[i] * values[i];
        squares += square;
        fourths += square * square;
    }
    return {squares, fourths};
}

void write_steps(const Complex<float>* line, int count, int step, float* steps) {
    for (int cell = 0; cell < count; ++cell) {
        steps[cell] = std::sqrt(line[cell + step].norm()) - std::sqrt(line[cell].norm());
    }
}

float filtered_product(const float* own, const float* moved, int count, std::array<float, 4> weights) {
    float sum = 0;
    PHASOR_VECTOR_REDUCTION(reduction(+ : sum))
    for (int i = 0; i < count; ++i) {
        sum += own[i] * (weights[0] * moved[i] + weights[1] * moved[i + 1] + weights[2] * moved[i + 2] +
                         weights[3] * moved[i + 3]);
    }
    return sum;
}

/// The sum of before[i] after[i + shift] from `first` to `end`, by cubic interpolation between whole shifts.
double overlap(std::span<const float> before, std::span<const float> after, int first, int end, double shift) {
    const auto size = static_cast<double>(after.size());
    const auto whole = static_cast<int>(std::floor(clamped(shift, -size, size)));
    const auto x = static_cast<float>(shift - whole);
    const std::array weights{-x * (x - 1) * (x - 2) / 6, (x + 1) * (x - 1) * (x - 2) / 2, -(x + 1) * x * (x - 2) / 2,
                             (x + 1) * x * (x - 1) / 6};
    first = greater(first, 1 - whole);
    const int count = lesser(end, static_cast<int>(after.size()) - whole - 2) - first;
    if (count <= 0) {
        return 0;
    }
    float total = 0;
    vectorised([&](auto) { total = filtered_product(&before[first], &after[first + whole - 1], count, weights); });
    return total;
}

} // namespace

int LookPair::pulses(const Radar& radar) {
    return clamped(radar.echoes.rows / 3, 1, most_pulses);
}

LookPair::LookPair(const Echoes& echoes, int first_pulse, int gap, double place)
    : shape_{pulses(echoes.radar), fineness * lesser(echoes.radar.echoes.columns, most_samples)},
      time_(echoes.radar.time_of(first_pulse + (shape_.rows - 1) / 2.0)), gap_(gap / echoes.radar.prf),
      before_(shape_.size()), after_(shape_.size()) {
    const Radar& radar = echoes.radar;
    const int samples = shape_.columns / fineness;
    const double room = greater(radar.compressed_width() / radar.range_spacing() - samples, 0.0);
    const auto first = static_cast<int>((radar.echoes.columns - samples) / 2.0 + (place - 0.5) * room);
    first_range_ = radar.near_range + first * radar.range_spacing();

    const Compressor compress(echoes, first, samples);
    const Shape both{2 * shape_.rows, shape_.columns};
    Buffer<Complex<float>, Cpu> cells(both.size());
    parallel_for(both.rows, [&](std::size_t row) {
        const auto [look, pulse] = Shape{2, shape_.rows}.pixel(row);
        compress(first_pulse + look * gap + pulse, cells.data() + row * both.columns);
    });
    Cpu::transform_columns(cells.data(), shape_, FftDirection::forward);
    Cpu::transform_columns(cells.data() + shape_.size(), shape_, FftDirection::forward);

    const double resolution = fineness * radar.sample_rate / radar.bandwidth(); // in cells
    const auto step = static_cast<int>(std::lround(lesser<double>(1.8 * resolution, both.columns)));
    std::vector<Moments> moments(both.rows);
    parallel_for(both.rows, [&](std::size_t row) {
        const auto [look, bin] = Shape{2, shape_.rows}.pixel(row);
        float* steps = (look == 0 ? before_ : after_).data() + shape_.index(bin, 0);
        vectorised([&](auto) {
            write_steps(cells.data() + row * both.columns, both.columns - step, step, steps);
            moments[row] = moments_of(steps, both.columns);
        });
    });

    std::array<Moments, 2> totals{};
    Complex<double> mean_doppler{};
    for (int row = 0; row < both.rows; ++row) {
        totals[row / shape_.rows].squares += moments[row].squares;
        totals[row / shape_.rows].fourths += moments[row].fourths;
        mean_doppler += unit_phasor<double>(static_cast<double>(row) / shape_.rows) * moments[row].squares;
    }
    perfect_ = std::sqrt(totals[0].squares * totals[1].squares);
    // Speckle meets by chance in many cells, and a few bright features in part.
    constexpr double alike_cells = 4;
    constexpr double part_of_a_feature = 0.1;
    chance_ = greater(perfect_ * std::sqrt(alike_cells / static_cast<double>(shape_.size())),
                      part_of_a_feature * std::pow(totals[0].fourths * totals[1].fourths, 0.25));
    baseband_ = std::atan2(mean_doppler.im, mean_doppler.re) / (2 * pi) * radar.prf;
}

double LookPair::match(const Radar& radar) const {
    constexpr int parts = 4; // of the swath, whose Doppler falls at different rates
    const double cell = radar.range_spacing() / fineness;
    const double centre_before = radar.centroid + radar.steering_rate() * time_;
    const double centre_after = centre_before + radar.steering_rate() * gap_;
    const auto row_of = [&](const std::vector<float>& look, int bin) {
        return std::span(look).subspan(shape_.index(wrapped(bin % shape_.rows, shape_.rows), 0), shape_.columns);
    };
    double sum = 0;
    for (int bin = 0; bin < shape_.rows; ++bin) {
        const double doppler = centre_before + std::remainder(bin * radar.prf / shape_.rows - centre_before, radar.prf);
        for (int part = 0; part < parts && std::abs(radar.sine(doppler)) < 1; ++part) {
            const double range = first_range_ + (part + 0.5) / parts * shape_.columns * cell;
            const double ahead = range * radar.sine(doppler) - radar.speed * gap_;
            const double range_after = std::hypot(ahead, range * radar.cosine(doppler));
            const double doppler_after = 2 * radar.speed * ahead / (radar.wavelength() * range_after);
            if (std::abs(doppler_after - centre_after) < radar.prf / 2) {
                const auto bin_after = static_cast<int>(std::lround(doppler_after / radar.prf * shape_.rows));
                sum += overlap(row_of(before_, bin), row_of(after_, bin_after), part * shape_.columns / parts,
                               (part + 1) * shape_.columns / parts, (range_after - range) / cell);
            }
        }
    }
    return sum;
}

} // namespace phasor::sar
