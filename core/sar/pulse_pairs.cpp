#include "core/sar/pulse_pairs.hpp"

#include "core/base/fft.hpp"
#include "core/sar/peak_search.hpp"

#include <algorithm>
#include <numeric>

namespace phasor::sar {
namespace {

using Line = Buffer<Complex<float>, Cpu>;

Line spectrum_of(const Echoes& echoes, int pulse) {
    const int length = fast_fft_length(echoes.radar.echoes.columns);
    Line line(length);
    std::fill(std::copy_n(echoes.pulse(pulse), echoes.radar.echoes.columns, line.data()), line.data() + length,
              Complex<float>{});
    LineFft<float>(length, FftDirection::forward)(line.data());
    return line;
}

/// The range frequencies that stand far above the pulse's band, with those that they leak into.
std::vector<int> tone_bins(const Echoes& echoes) {
    constexpr double least_height = 8; // over the band's mean power
    const Radar& radar = echoes.radar;
    std::vector<Line> spectra(lesser(radar.echoes.rows, 16));
    parallel_for(spectra.size(), [&](std::size_t index) {
        spectra[index] = spectrum_of(echoes, spread_row(index, static_cast<int>(spectra.size()), radar.echoes.rows));
    });
    const auto length = static_cast<int>(spectra.front().size());
    std::vector<double> powers(length);
    for (const Line& spectrum : spectra) {
        std::transform(powers.begin(), powers.end(), spectrum.data(), powers.begin(),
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

Complex<double> product_of(const Complex<float>* next, const Complex<float>* before, int count) {
    Complex<double> sum{};
    vectorised([&](auto) {
        double re = 0;
        double im = 0;
        PHASOR_VECTOR_REDUCTION(reduction(+ : re, im))
        for (int i = 0; i < count; ++i) {
            re += 1.0 * next[i].re * before[i].re + 1.0 * next[i].im * before[i].im;
            im += 1.0 * next[i].im * before[i].re - 1.0 * next[i].re * before[i].im;
        }
        sum = {re, im};
    });
    return sum;
}

Complex<double> product_after(const Echoes& echoes, int pulse, const std::vector<int>& tones) {
    if (tones.empty()) {
        return product_of(echoes.pulse(pulse + 1), echoes.pulse(pulse), echoes.radar.echoes.columns);
    }
    Line next = spectrum_of(echoes, pulse + 1);
    for (const int bin : tones) {
        next.data()[bin] = {};
    }
    return product_of(next.data(), spectrum_of(echoes, pulse).data(), static_cast<int>(next.size()));
}

} // namespace

PulsePairs::PulsePairs(const Echoes& echoes)
    : prf_(echoes.radar.prf), times_(lesser(echoes.radar.echoes.rows - 1, 512)), products_(times_.size()) {
    const std::vector<int> tones = tone_bins(echoes);
    parallel_for(times_.size(), [&](std::size_t index) {
        const int pulse = spread_row(index, static_cast<int>(times_.size()), echoes.radar.echoes.rows - 1);
        const int burst = static_cast<int>(index) % echoes.radar.bursts; // one alone may see a lopsided scene
        const Complex<double> product = product_after(echoes, burst * echoes.radar.echoes.rows + pulse, tones);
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
    const double all = std::transform_reduce(products_.begin(), products_.end(), 0.0, std::plus(),
                                             [](Complex<double> product) { return std::sqrt(product.norm()); });
    return std::sqrt(sum(rate).norm()) > least_share * all;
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
