#include "core/radio/data/visibilities.hpp"

#include "core/base/error.hpp"
#include "core/base/units.hpp"
#include "core/device/scratch.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace phasor::radio {
namespace {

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

double width_of(const SpectralWindow& window, std::size_t channel) {
    if (channel < window.widths.size() && std::isnormal(window.widths[channel])) {
        return std::abs(window.widths[channel]);
    }
    const std::size_t neighbour = channel > 0 ? channel - 1 : lesser<std::size_t>(1, window.frequencies.size() - 1);
    return std::abs(window.frequencies[channel] - window.frequencies[neighbour]);
}

} // namespace

void require_room_for_samples(double samples, double rows) {
    for (const auto& [count, most, what] : {std::tuple{samples, 1e11, "samples"}, {rows, 2e9, "rows"}}) {
        if (count > most) {
            throw Error(fmt::format("{:.3g} {} are too many; the limit is {:.3g}", count, what, most));
        }
    }
    require_host_room(samples * bytes_per_sample + rows * sizeof(Row), fmt::format("holding {:.3g} samples", samples));
}

Visibilities::Visibilities(const std::vector<SpectralWindow>& windows) : width_(best_width(windows)) {
    const std::size_t rows = stored_rows(windows, width_);
    require_room_for_samples(static_cast<double>(rows) * width_, static_cast<double>(rows));
    int channels = 0;
    for (const SpectralWindow& window : windows) {
        window_starts_.push_back(static_cast<int>(inverse_wavelengths_.size()));
        for (std::size_t channel = 0; const double frequency : window.frequencies) {
            if (!std::isfinite(frequency) || frequency <= 0) {
                throw Error(fmt::format("a channel has the frequency {} Hz; it must be above zero", frequency));
            }
            inverse_wavelengths_.push_back(frequency / speed_of_light);
            channel_numbers_.push_back(channels++);
            channel_widths_.push_back(width_of(window, channel++));
        }
        inverse_wavelengths_.resize(divide_up<std::size_t>(inverse_wavelengths_.size(), width_) * width_);
        channel_numbers_.resize(inverse_wavelengths_.size(), -1);
        channel_widths_.resize(inverse_wavelengths_.size());
    }
    const bool on_disk = !suits_host_memory(static_cast<double>(rows * (sizeof(Row) + width_ * bytes_per_sample)));
    rows_ = host_buffer<Row>(rows, on_disk);
    values_ = host_buffer<Complex<float>>(rows * width_, on_disk);
    weights_ = host_buffer<float>(rows * width_, on_disk);
}

void Visibilities::add(std::size_t window, std::array<double, 3> uvw, std::span<const WeightedSample> spectrum,
                       double seconds) {
    constexpr double longest_possible = 1e10; // metres, far beyond any baseline to a spacecraft
    if (!(std::abs(uvw[0]) + std::abs(uvw[1]) + std::abs(uvw[2]) < longest_possible)) {
        extent_.impossible_rows += std::ranges::any_of(spectrum, &WeightedSample::is_usable) ? 1 : 0;
        return;
    }
    seconds = std::isfinite(seconds) ? seconds : first_added_;
    first_added_ = row_count_ == 0 ? seconds : first_added_;
    const auto channels = static_cast<int>(spectrum.size());
    for (int first = 0; first < channels; first += width_) {
        const Row row{uvw[0], uvw[1], uvw[2], window_starts_[window] + first,
                      static_cast<float>(seconds - first_added_)};
        const std::size_t start = view().shape.size();
        double lowest = HUGE_VAL;
        double highest = 0;
        for (int channel = 0; channel < width_; ++channel) {
            WeightedSample sample{};
            if (first + channel < channels && spectrum[first + channel].is_usable()) {
                sample = spectrum[first + channel];
                lowest = lesser(lowest, inverse_wavelengths_[row.first_frequency + channel]);
                highest = greater(highest, inverse_wavelengths_[row.first_frequency + channel]);
                ++extent_.usable;
            }
            values_.data()[start + channel] = sample.value;
            weights_.data()[start + channel] = sample.weight;
        }
        if (highest > 0) {
            keep(row, lowest, highest);
        }
    }
}

void Visibilities::add_unit_weight_row(const Row& row) {
    std::fill_n(weights_.data() + view().shape.size(), width_, 1);
    extent_.usable += width_;
    keep(row, inverse_wavelengths_.front(), inverse_wavelengths_.back());
}

void Visibilities::keep(const Row& row, double lowest, double highest) {
    rows_.data()[row_count_++] = row;
    const double length = std::sqrt(row.u * row.u + row.v * row.v);
    const double time = first_added_ + row.seconds;
    extent_.merge({0, 0, lowest, highest, length > 0 ? length * lowest : HUGE_VAL, length * highest, time, time});
}

void Visibilities::Extent::merge(const Extent& other) {
    *this = {usable + other.usable,
             impossible_rows + other.impossible_rows,
             lesser(lowest, other.lowest),
             greater(highest, other.highest),
             lesser(shortest, other.shortest),
             greater(longest, other.longest),
             lesser(earliest, other.earliest),
             greater(latest, other.latest)};
}

double Visibilities::finish(Ranks& holders) {
    ranks_ = &holders;
    extent_ = holders.merged(extent_);
    const auto shift = static_cast<float>(first_added_ - extent_.earliest);
    for (Row& row : std::span(rows_.data(), shift == 0 ? 0 : row_count_)) {
        row.seconds += shift;
    }
    return extent_.earliest;
}

void Visibilities::turn_baselines(double angle) {
    const double cosine = std::cos(angle);
    const double sine = std::sin(angle);
    for (Row& row : std::span(rows_.data(), row_count_)) {
        const double u = row.u;
        row.u = u * cosine + row.v * sine;
        row.v = row.v * cosine - u * sine;
    }
}

void Visibilities::share_among(Ranks& ranks) {
    ranks_ = &ranks;
    holds_all_rows_ = true;
}

SampleView Visibilities::view() const {
    return {{row_count_, width_}, rows_.data(), inverse_wavelengths_.data(), values_.data(), weights_.data()};
}

SampleView Visibilities::share() const {
    const auto [first, last] = (holds_all_rows_ ? *ranks_ : Ranks::alone()).share_of(row_count_);
    return view().part(static_cast<int>(first), static_cast<int>(last - first));
}

} // namespace phasor::radio
