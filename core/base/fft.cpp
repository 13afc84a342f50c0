#include "core/base/fft.hpp"

#include <fftw3.h>

#include <algorithm>
#include <limits>
#include <map>
#include <mutex>

namespace phasor {
namespace {

std::mutex planner_mutex; // FFTW's planner is not reentrant

void* make_plan(int length, Complex<float>* line) {
    auto* data = reinterpret_cast<fftwf_complex*>(line);
    return fftwf_plan_dft_1d(length, data, data, FFTW_FORWARD, FFTW_ESTIMATE);
}

void* make_plan(int length, Complex<double>* line) {
    auto* data = reinterpret_cast<fftw_complex*>(line);
    return fftw_plan_dft_1d(length, data, data, FFTW_FORWARD, FFTW_ESTIMATE);
}

void execute(void* plan, Complex<float>* line) {
    auto* data = reinterpret_cast<fftwf_complex*>(line);
    fftwf_execute_dft(static_cast<fftwf_plan>(plan), data, data);
}

void execute(void* plan, Complex<double>* line) {
    auto* data = reinterpret_cast<fftw_complex*>(line);
    fftw_execute_dft(static_cast<fftw_plan>(plan), data, data);
}

} // namespace

int fast_fft_length(double minimum) {
    // Six lengths to an octave. FFTW and cuFFT run these up to twice as fast as others with small factors, and cuFFT
    // stops for a tenth of a second or more to compile each length that it has not met before.
    int best = std::numeric_limits<int>::max();
    for (int length : {1, 3, 5, 9, 25, 27}) {
        for (length *= fft_granule; length < minimum;) {
            length *= 2;
        }
        best = std::min(best, length);
    }
    return best;
}

template <class Real>
LineFft<Real>::LineFft(int length) {
    static std::map<int, void*> plans;
    const std::scoped_lock lock(planner_mutex);
    void*& plan = plans[length];
    if (plan == nullptr) {
        plan = make_plan(length, Buffer<Complex<Real>, Cpu>(length).data());
    }
    plan_ = plan;
}

template <class Real>
void LineFft<Real>::operator()(Complex<Real>* line) const {
    execute(plan_, line);
}

template <class Real>
ColumnStrip<Real>::ColumnStrip(Shape array)
    // The gap keeps lines of a power-of-two length from sharing cache sets.
    : array_(array), layout_{width, array.rows + 8}, fft_(array.rows), lines_(layout_.size()) {}

template <class Real>
void ColumnStrip<Real>::transform(const Complex<Real>* corner, std::span<const std::uint8_t> occupied) {
    for (int first = 0; first < array_.rows; first += fft_granule) {
        const bool read = occupied.empty() || occupied[first / fft_granule] != 0;
        for (int row = first + fft_granule; read && row < lesser(first + 2 * fft_granule, array_.rows); ++row) {
            __builtin_prefetch(corner + array_.index(row, 0));
            __builtin_prefetch(corner + array_.index(row, width - 1));
        }
        for (int column = 0; column < width; ++column) {
            Complex<Real>* line = lines_.data() + layout_.index(column, first);
            for (int row = 0; row < fft_granule; ++row) {
                line[row] = read ? corner[array_.index(first + row, column)] : Complex<Real>{};
            }
        }
    }
    for (int column = 0; column < width; ++column) {
        fft_(lines_.data() + layout_.index(column, 0));
    }
}

template <class Real>
void ColumnStrip<Real>::store(Complex<Real>* corner) const {
    for (int row = 0; row < array_.rows; ++row) {
        for (int index = 0; index < width; ++index) {
            corner[array_.index(row, index)] = column(index)[row];
        }
    }
}

template class LineFft<float>;
template class LineFft<double>;
template class ColumnStrip<float>;
template class ColumnStrip<double>;

} // namespace phasor
