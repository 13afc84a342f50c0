#include "core/radio/visibilities.hpp"

#include "core/base/error.hpp"
#include "core/base/units.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace phasor::radio {
namespace {

constexpr std::size_t bytes_per_sample = sizeof(Complex<float>) + sizeof(float);

std::size_t stored_rows(const std::vector<SpectralWindow>& windows, std::size_t width) {
    std::size_t rows = 0;
    for (const SpectralWindow& window : windows) {
        rows += window.rows * divide_up(window.frequencies.size(), width);
    }
    return rows;
}

/// The channel count of one of the windows: whichever wastes the least memory.
int best_width(const std::vector<SpectralWindow>& windows) {
    std::size_t best = 1;
    const auto bytes = [&](std::size_t width) {
        return stored_rows(windows, width) * (width * bytes_per_sample + sizeof(Row));
    };
    for (const SpectralWindow& window : windows) {
        if (!window.frequencies.empty() && bytes(window.frequencies.size()) < bytes(best)) {
            best = window.frequencies.size();
        }
    }
    return static_cast<int>(best);
}

} // namespace

void require_room_for_samples(double samples, double rows) {
    constexpr double most = 2e9;
    if (samples > most) {
        throw Error(fmt::format("{:.3g} samples are too many; the limit is {:.3g}", samples, most));
    }
    require_memory(samples * bytes_per_sample + rows * sizeof(Row), Cpu::available_bytes(),
                   fmt::format("holding {:.3g} samples", samples));
}

Visibilities::Visibilities(const std::vector<SpectralWindow>& windows) : width_(best_width(windows)) {
    const std::size_t rows = stored_rows(windows, width_);
    require_room_for_samples(static_cast<double>(rows) * width_, static_cast<double>(rows));
    int channels = 0;
    for (const SpectralWindow& window : windows) {
        window_starts_.push_back(static_cast<int>(inverse_wavelengths_.size()));
        for (const double frequency : window.frequencies) {
            if (!std::isfinite(frequency) || frequency <= 0) {
                throw Error(fmt::format("a channel has the frequency {} Hz; it must be above zero", frequency));
            }
            inverse_wavelengths_.push_back(frequency / speed_of_light);
            channel_numbers_.push_back(channels++);
        }
        inverse_wavelengths_.resize(divide_up<std::size_t>(inverse_wavelengths_.size(), width_) * width_);
        channel_numbers_.resize(inverse_wavelengths_.size(), -1);
    }
    rows_.reserve(rows);
    values_ = Buffer<Complex<float>, Cpu>(rows * width_);
    weights_ = Buffer<float, Cpu>(rows * width_);
}

void Visibilities::add(std::size_t window, std::array<double, 3> uvw, std::span<const WeightedSample> spectrum,
                       double seconds) {
    constexpr double longest_possible = 1e10; // metres, far beyond any baseline to a spacecraft
    if (!(std::abs(uvw[0]) + std::abs(uvw[1]) + std::abs(uvw[2]) < longest_possible)) {
        impossible_rows_ += std::ranges::any_of(spectrum, &WeightedSample::is_usable) ? 1 : 0;
        return;
    }
    seconds = std::isfinite(seconds) ? seconds : first_added_;
    first_added_ = rows_.empty() ? seconds : first_added_;
    const auto channels = static_cast<int>(spectrum.size());
    for (int first = 0; first < channels; first += width_) {
        const Row row{uvw[0], uvw[1], uvw[2], window_starts_[window] + first,
                      static_cast<float>(seconds - first_added_)};
        const std::size_t start = rows_.size() * width_;
        double lowest = HUGE_VAL;
        double highest = 0;
        for (int channel = 0; channel < width_; ++channel) {
            WeightedSample sample{};
            if (first + channel < channels && spectrum[first + channel].is_usable()) {
                sample = spectrum[first + channel];
                lowest = lesser(lowest, inverse_wavelengths_[row.first_frequency + channel]);
                highest = greater(highest, inverse_wavelengths_[row.first_frequency + channel]);
                ++usable_;
            }
            values_.data()[start + channel] = sample.value;
            weights_.data()[start + channel] = sample.weight;
        }
        if (highest > 0) {
            rows_.push_back(row);
            keep(row, lowest, highest);
        }
    }
}

double Visibilities::count_time_from_start() {
    const float earliest = rows_.empty() ? 0 : std::ranges::min(rows_, {}, &Row::seconds).seconds;
    for (Row& row : rows_) {
        row.seconds -= earliest;
        duration_ = greater<double>(duration_, row.seconds);
    }
    return first_added_ += earliest;
}

void Visibilities::add_unit_weight_rows(std::vector<Row> rows) {
    rows_ = std::move(rows);
    count_time_from_start();
    const auto [lowest, highest] = std::ranges::minmax(inverse_wavelengths_);
    for (const Row& row : rows_) {
        keep(row, lowest, highest);
    }
    const Shape shape = view().shape;
    float* weights = weights_.data();
    Cpu::for_each(shape, [=](int row, int channel) { weights[shape.index(row, channel)] = 1; });
    usable_ = shape.size();
}

void Visibilities::keep(const Row& row, double lowest, double highest) {
    lowest_ = lesser(lowest_, lowest);
    highest_ = greater(highest_, highest);
    if (const double length = std::sqrt(row.u * row.u + row.v * row.v); length > 0) {
        shortest_ = lesser(shortest_, length * lowest);
        longest_ = greater(longest_, length * highest);
    }
}

SampleView Visibilities::view() const {
    return {{static_cast<int>(rows_.size()), width_},
            rows_.data(),
            inverse_wavelengths_.data(),
            values_.data(),
            weights_.data()};
}

std::size_t Visibilities::bytes() const {
    return rows_.size() * (sizeof(Row) + width_ * bytes_per_sample);
}

} // namespace phasor::radio
