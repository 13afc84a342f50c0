#include "core/sar/doppler/pulse_pairs.hpp"

#include "core/device/fft.hpp"
#include "core/sar/model/peak_search.hpp"

#include <algorithm>
#include <numeric>
#include <span>

namespace phasor::sar {
namespace {

using Line = Buffer<Complex<float>, Cpu>;

constexpr int probed_pulses = 16;

void clear(Line& line, const std::vector<int>& places) {
    for (const int place : places) {
        line.data()[place] = {};
    }
}

/// The few range samples that are much the same in every pulse, as a line's header or the transmitter's leak is.
std::vector<int> stuck_samples(const Echoes& echoes) {
    constexpr double least_share = 0.7; // of a sample's power, in its mean
    const auto [pulses, samples] = echoes.radar.echoes;
    std::vector<int> stuck;
    for (int sample = 0; sample < samples && pulses >= probed_pulses; ++sample) {
        Complex<double> sum{};
        double power = 0;
        for (int probe = 0; probe < probed_pulses; ++probe) {
            const Complex<float> stored = echoes.pulse(spread_row(probe, probed_pulses, pulses))[sample];
            const Complex<double> value{stored.re, stored.im};
            sum += value;
            power += value.norm();
        }
        if (sum.norm() > least_share * probed_pulses * power) {
            stuck.push_back(sample);
        }
    }
    return std::ssize(stuck) < samples / 4 ? stuck : std::vector<int>();
}

Line spectrum_of(const Echoes& echoes, int pulse, const std::vector<int>& stuck) {
    const int length = fast_fft_length(echoes.radar.echoes.columns);
    Line line(length);
    std::fill(std::copy_n(echoes.pulse(pulse), echoes.radar.echoes.columns, line.data()), line.data() + length,
              Complex<float>{});
    clear(line, stuck);
    LineFft<float>(length, FftDirection::forward)(line.data());
    return line;
}

/// The range frequencies that stand far above the pulse's band, with those that they leak into.
std::vector<int> tone_bins(const Echoes& echoes, const std::vector<int>& stuck) {
    constexpr double least_height = 8; // over the band's mean power
    const Radar& radar = echoes.radar;
    std::vector<Line> spectra(lesser(radar.echoes.rows, probed_pulses));
    parallel_for(spectra.size(), [&](std::size_t index) {
        spectra[index] =
            spectrum_of(echoes, spread_row(index, static_cast<int>(spectra.size()), radar.echoes.rows), stuck);
    });
    const auto length = static_cast<int>(spectra.front().size());
    std::vector<double> powers(length);
    for (const Line& spectrum : spectra) {
        std::ranges::transform(powers, std::span(spectrum.data(), spectrum.size()), powers.begin(),
                               [](double sum, Complex<float> value) { return sum + value.norm(); });
    }
    const double mean = std::reduce(powers.begin(), powers.end()) / length * radar.sample_rate / radar.bandwidth();
    std::vector<bool> is_spoilt(length);
    for (int bin = 0; bin < length; ++bin) {
        if (powers[bin] > least_height * mean) {
            const int leak = lesser(static_cast<int>(2 * std::sqrt(powers[bin] / mean)), length / 8);
            for (int near = bin - leak; near <= bin + leak; ++near) {
                is_spoilt[(near + length) % length] = true;
            }
        }
    }
    std::vector<int> bins;
    for (int bin = 0; bin < length; ++bin) {
        if (is_spoilt[bin]) {
            bins.push_back(bin);
        }
    }
    return bins;
}

/// Zero if one of the pulses is blank beside the other.
Complex<double> product_of(const Complex<float>* next, const Complex<float>* before, int count) {
    constexpr double blank = 0.05;
    double re = 0;
    double im = 0;
    double next_power = 0;
    double power_before = 0;
    PHASOR_VECTOR_REDUCTION(reduction(+ : re, im, next_power, power_before))
    for (int i = 0; i < count; ++i) {
        re += 1.0 * next[i].re * before[i].re + 1.0 * next[i].im * before[i].im;
        im += 1.0 * next[i].im * before[i].re - 1.0 * next[i].re * before[i].im;
        next_power += next[i].norm();
        power_before += before[i].norm();
    }
    const bool has_blank = lesser(next_power, power_before) < blank * greater(next_power, power_before);
    return has_blank ? Complex<double>{} : Complex<double>{re, im};
}

Complex<double> vector_product(const Complex<float>* next, const Complex<float>* before, int count) {
    Complex<double> sum{};
    vectorised([&](auto) { sum = product_of(next, before, count); });
    return sum;
}

double mean_size(std::span<const Complex<double>> products) {
    return std::transform_reduce(products.begin(), products.end(), 0.0, std::plus(),
                                 [](Complex<double> product) { return std::sqrt(product.norm()); }) /
           static_cast<double>(products.size());
}

Complex<double> product_after(const Echoes& echoes, int pulse, const std::vector<int>& stuck,
                              const std::vector<int>& tones) {
    if (stuck.empty() && tones.empty()) {
        return vector_product(echoes.pulse(pulse + 1), echoes.pulse(pulse), echoes.radar.echoes.columns);
    }
    Line next = spectrum_of(echoes, pulse + 1, stuck);
    Line before = spectrum_of(echoes, pulse, stuck);
    clear(next, tones);
    clear(before, tones);
    return vector_product(next.data(), before.data(), static_cast<int>(next.size()));
}

} // namespace

PulsePairs::PulsePairs(const Echoes& echoes)
    : prf_(echoes.radar.prf), times_(lesser(echoes.radar.echoes.rows - 1, 512)), products_(times_.size()) {
    const std::vector<int> stuck = stuck_samples(echoes);
    const std::vector<int> tones = tone_bins(echoes, stuck);
    parallel_for(times_.size(), [&](std::size_t index) {
        const int pulse = spread_row(index, static_cast<int>(times_.size()), echoes.radar.echoes.rows - 1);
        const int burst = static_cast<int>(index) % echoes.radar.bursts; // one alone may see a lopsided scene
        const Complex<double> product = product_after(echoes, burst * echoes.radar.echoes.rows + pulse, stuck, tones);
        times_[index] = echoes.radar.time_of(pulse + 0.5);
        products_[index] = echoes.is_conjugated ? product.conjugate() : product;
    });
}

Complex<double> PulsePairs::sum(double rate) const {
    Complex<double> total{};
    for (std::size_t index = 0; index < times_.size(); ++index) {
        total.add_product(products_[index], unit_phasor<double>(-rate * times_[index] / prf_));
    }
    return total;
}

double PulsePairs::baseband(double rate) const {
    const Complex<double> total = sum(rate);
    return std::atan2(total.im, total.re) / (2 * pi) * prf_;
}

double PulsePairs::agreement(double rate) const {
    const double chance = std::transform_reduce(products_.begin(), products_.end(), 0.0, std::plus(),
                                                [](Complex<double> product) { return product.norm(); });
    return chance > 0 ? std::sqrt(sum(rate).norm() / chance) : 0;
}

bool PulsePairs::all_follow(double rate) const {
    constexpr double least_share = 0.7;
    return std::sqrt(sum(rate).norm()) > least_share * mean_size(products_) * static_cast<double>(products_.size());
}

bool PulsePairs::are_even(double rate) const {
    constexpr double least_share = 0.75; // of the agreement of equal products
    return agreement(rate) > least_share * std::sqrt(static_cast<double>(products_.size()));
}

double PulsePairs::imbalance(double share) const {
    constexpr std::size_t fewest = 8;
    const std::span all(products_);
    const auto wanted = static_cast<std::size_t>(lesser(share, 0.25) * static_cast<double>(all.size()));
    const std::size_t count = lesser(greater(wanted, fewest), all.size());
    const double mean = mean_size(all);
    const double first = mean_size(all.first(count));
    const double last = mean_size(all.last(count));
    return mean > 0 ? (greater(first, last) - std::min({first, last, mean})) / mean : 0;
}

double PulsePairs::best_rate() const {
    constexpr double most_prfs = 24; // of drift over the burst
    const double one_prf = prf_ / (times_.back() - times_.front() + 1 / prf_);
    return highest_between(-most_prfs * one_prf, most_prfs * one_prf, one_prf / 4,
                           [&](double rate) { return sum(rate).norm(); });
}

double PulsePairs::duration() const {
    double weights = 0;
    double first = 0;
    double second = 0;
    for (std::size_t index = 0; index < times_.size(); ++index) {
        const double weight = std::sqrt(products_[index].norm());
        weights += weight;
        first += weight * times_[index];
        second += weight * times_[index] * times_[index];
    }
    // An even stretch of time has a twelfth of its square as its variance.
    return weights > 0 ? std::sqrt(12 * greater(second / weights - std::pow(first / weights, 2), 0.0)) : 0;
}

} // namespace phasor::sar
