// A chirp of the wrong sign does not compress an echo. One with the wrong centre does, but at another range, so that is
// not told by sharpness. It is told by where the echo starts and ends along the sweep that matches it.

#include "core/cfar/pulse_fit.hpp"

#include "core/device/fft.hpp"

#include <algorithm>

namespace phasor::cfar {
namespace {

/// A peak's power over its row's background. Noise gives this once in 1e13 cells.
constexpr double clear_contrast = 30;
// What the right sign must gain over the wrong one: in the best contrast of all, and in that row's peak.
constexpr double contrast_gain = 2;
constexpr double peak_gain = 3;

/// An echo's ends are not trusted more finely than this.
constexpr double least_shift_of_length = 0.04;
constexpr int least_shift = 2;
constexpr double placing_error = 1.25;   ///< in samples
constexpr double present_share = 0.5;    ///< of the echo's mean amplitude
constexpr double most_unevenness = 0.35; ///< likewise
constexpr double significant_power = 16; ///< of a sum, over what chance gives

double mean_power(std::span<const Complex<float>> line) {
    double sum = 0;
    for (const Complex<float> sample : line) {
        sum += sample.norm();
    }
    return sum / static_cast<double>(line.size());
}

struct Echo {
    Pulse pulse;
    Pixel cell;
    double contrast = 0;
    std::vector<float> row_peaks; ///< with the echoes that the ends of a row cut
};

/// The mean power between the echoes. With no noise, that would be only rounding, so it has a floor.
double background_of(std::span<const Complex<float>> line) {
    constexpr std::size_t probes = 512;
    constexpr double least_share_of_mean = 0.03;
    std::vector<float> powers;
    for (std::size_t cell = 0; cell < line.size(); cell += divide_up(line.size(), probes)) {
        powers.push_back(line[cell].norm());
    }
    return greater(median_of(powers) / std::numbers::ln2, least_share_of_mean * mean_power(line));
}

Echo clearest_echo(const Survey& survey, const Pulse& pulse) {
    const Shape padded{survey.shape.rows, fast_fft_length(survey.shape.columns)};
    std::vector<Complex<float>> lines(padded.size());
    for (int row = 0; row < padded.rows; ++row) {
        std::ranges::copy(survey.row(row), &lines[padded.index(row, 0)]);
    }
    const std::vector<Complex<float>> filter = matched_filter(pulse.samples(), padded.columns);
    Cpu::transform_rows(lines.data(), padded, FftDirection::forward);
    Cpu::for_each(
        padded, [&](int row, int bin) { lines[padded.index(row, bin)] = lines[padded.index(row, bin)] * filter[bin]; });
    Cpu::transform_rows(lines.data(), padded, FftDirection::inverse);

    const int cells = survey.shape.columns - pulse.length + 1;
    Echo clearest{pulse};
    for (int row = 0; row < padded.rows; ++row) {
        const std::span whole(&lines[padded.index(row, 0)], padded.columns);
        const std::span line = whole.first(cells);
        const auto peak = std::ranges::max_element(line, {}, &Complex<float>::norm);
        clearest.row_peaks.push_back(std::ranges::max(whole, {}, &Complex<float>::norm).norm());
        if (const double contrast = peak->norm() / background_of(line); contrast > clearest.contrast) {
            clearest.cell = {row, static_cast<int>(peak - line.begin())};
            clearest.contrast = contrast;
        }
    }
    return clearest;
}

/// In cycles per sample. It is rough, but it lies in the band of a strong echo.
double mean_frequency(const Survey& survey) {
    Complex<double> sum{};
    for (std::size_t index = 1; index < survey.samples.size(); ++index) {
        const Complex<float> turn = survey.samples[index] * survey.samples[index - 1].conjugate();
        sum += Complex<double>{turn.re, turn.im};
    }
    return std::atan2(sum.im, sum.re) / (2 * pi);
}

/// A line around an echo with a sweep taken out, which leaves the echo constant for as long as it lasts. Samples count
/// from the echo's cell.
class Dechirped {
public:
    Dechirped(std::span<const Complex<float>> line, int cell, const Pulse& sweep)
        : first_(-lesser(cell, sweep.length)), sums_(1) {
        for (int sample = first_; sample < lesser(2 * sweep.length, static_cast<int>(line.size()) - cell); ++sample) {
            const Complex<float> value = line[cell + sample] * sweep.at(sample).conjugate();
            sums_.push_back({sums_.back().re + value.re, sums_.back().im + value.im});
        }
    }

    /// The size of the mean.
    [[nodiscard]] double amplitude(int start, int length) const {
        const Complex<double> before = sum_before(start);
        const Complex<double> after = sum_before(start + length);
        return std::hypot(after.re - before.re, after.im - before.im) / length;
    }

private:
    [[nodiscard]] Complex<double> sum_before(int sample) const {
        return sums_[clamped(sample - first_, 0, static_cast<int>(sums_.size()) - 1)];
    }

    int first_;
    std::vector<Complex<double>> sums_;
};

struct Placing {
    Pulse sweep;
    int start = 0; ///< of the echo, from its cell
    double amplitude = 0;
};

/// The echo may also lie between samples, or a little off a broad peak.
Placing place_echo(std::span<const Complex<float>> line, const Echo& echo) {
    constexpr int steps_per_cycle = 8; // over the pulse's length
    const int length = echo.pulse.length;
    Placing best{echo.pulse};
    for (int step = -steps_per_cycle; step <= steps_per_cycle; ++step) {
        Pulse sweep = echo.pulse;
        sweep.centre += static_cast<double>(step) / steps_per_cycle / length;
        const Dechirped dechirped(line, echo.cell.column, sweep);
        for (int start = -length; start <= length; ++start) {
            if (const double amplitude = dechirped.amplitude(start, length); amplitude > best.amplitude) {
                best = {sweep, start, amplitude};
            }
        }
    }
    return best;
}

/// Echoes that overlap, or that an end of the line cuts, can look like one with another band.
bool is_whole_and_even(std::span<const Complex<float>> line, const Echo& echo, const Placing& placed) {
    constexpr int parts = 4;
    constexpr double rounding = 0.99;
    const int length = placed.sweep.length;
    const int first = echo.cell.column + placed.start;
    const bool is_strongest = std::pow(placed.amplitude * length, 2) > rounding * echo.row_peaks[echo.cell.row];
    if (first < least_shift || first + length + least_shift > std::ssize(line) || length < parts || !is_strongest) {
        return false;
    }
    const Dechirped dechirped(line, echo.cell.column, placed.sweep);
    for (int part = 0; part < parts; ++part) {
        const double amplitude = dechirped.amplitude(placed.start + part * length / parts, length / parts);
        if (std::abs(amplitude / placed.amplitude - 1) > most_unevenness) {
            return false;
        }
    }
    return true;
}

/// The given centre stands unless the echo is there where that would have none, and absent where that would have it.
double centre_of_band(const Survey& survey, const Echo& echo, double given) {
    const std::span line = survey.row(echo.cell.row);
    const Placing placed = place_echo(line, echo);
    const auto& [sweep, start, amplitude] = placed;
    const double centre = sweep.centre + sweep.slope * start;
    const double shift = std::remainder(centre - given, 1) / sweep.slope; // in samples
    if (std::abs(shift) < greater<double>(least_shift, least_shift_of_length * sweep.length) ||
        !is_whole_and_even(line, echo, placed)) {
        return given;
    }
    const auto disputed = static_cast<int>(lesser<double>(std::round(std::abs(shift)), sweep.length));
    const Dechirped dechirped(line, echo.cell.column, sweep);
    const int end = start + sweep.length;
    const double gained = dechirped.amplitude(shift > 0 ? end - disputed : start, disputed);
    const double lost = dechirped.amplitude(shift > 0 ? start - disputed : end, disputed);
    const bool is_significant = gained * gained * disputed > significant_power * mean_power(line);
    if (!is_significant || gained < present_share * amplitude || lost > present_share * gained) {
        return given;
    }
    // Most bands are centred on zero, or start there.
    const double half_band = sweep.slope * sweep.length / 2;
    for (const double usual : {0.0, half_band, -half_band}) {
        if (std::abs(std::remainder(centre - usual, 1) / sweep.slope) < placing_error) {
            return usual;
        }
    }
    return std::remainder(centre, 1);
}

} // namespace

Pulse fit_pulse(const Survey& survey, const Pulse& given) {
    if (given.slope == 0) {
        return given;
    }
    const double rough_centre = mean_frequency(survey);
    const auto clearest_with = [&](double slope) {
        return std::ranges::max({clearest_echo(survey, {given.length, slope, given.centre}),
                                 clearest_echo(survey, {given.length, slope, rough_centre})},
                                {}, &Echo::contrast);
    };
    const Echo as_given = clearest_with(given.slope);
    const Echo reversed = clearest_with(-given.slope);
    const int row = reversed.cell.row;
    const bool is_reversed = reversed.contrast > contrast_gain * as_given.contrast &&
                             reversed.row_peaks[row] > peak_gain * as_given.row_peaks[row];
    const Echo& echo = is_reversed ? reversed : as_given;
    if (echo.contrast < clear_contrast) {
        return given;
    }
    return {given.length, echo.pulse.slope, centre_of_band(survey, echo, given.centre)};
}

} // namespace phasor::cfar
