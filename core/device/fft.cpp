#include "core/device/fft.hpp"

#include <fftw3.h>

#include <algorithm>
#include <array>
#include <limits>
#include <map>
#include <mutex>

namespace phasor {
namespace {

std::mutex planner_mutex; // FFTW's planner is not reentrant

std::shared_ptr<void> make_plan(int length, int sign, Complex<float>* line) {
    auto* data = reinterpret_cast<fftwf_complex*>(line);
    return {fftwf_plan_dft_1d(length, data, data, sign, FFTW_ESTIMATE), fftwf_destroy_plan};
}

std::shared_ptr<void> make_plan(int length, int sign, Complex<double>* line) {
    auto* data = reinterpret_cast<fftw_complex*>(line);
    return {fftw_plan_dft_1d(length, data, data, sign, FFTW_ESTIMATE), fftw_destroy_plan};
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
LineFft<Real>::LineFft(int length, FftDirection direction) {
    static std::map<std::pair<int, FftDirection>, std::shared_ptr<void>> plans;
    const std::scoped_lock lock(planner_mutex);
    std::shared_ptr<void>& plan = plans[{length, direction}];
    if (plan == nullptr) {
        plan = make_plan(length, static_cast<int>(direction), Buffer<Complex<Real>, Cpu>(length).data());
    }
    plan_ = plan.get();
}

template <class Real>
void LineFft<Real>::operator()(Complex<Real>* line) const {
    execute(plan_, line);
}

template <class Real>
ColumnStrip<Real>::ColumnStrip(int length)
    // The gap keeps lines of a power-of-two length from sharing cache sets.
    : layout_{width, divide_up(length, fft_granule) * fft_granule + 8}, lines_(layout_.size()) {}

template <class Real>
void ColumnStrip<Real>::load(const Complex<Real>* corner, Shape array, int columns,
                             std::span<const std::uint8_t> occupied) {
    for (int first = 0; first + fft_granule < layout_.columns; first += fft_granule) {
        const bool read = first < array.rows && (occupied.empty() || occupied[first / fft_granule] != 0);
        for (int row = first + fft_granule; read && row < lesser(first + 2 * fft_granule, array.rows); ++row) {
            __builtin_prefetch(corner + array.index(row, 0));
            __builtin_prefetch(corner + array.index(row, columns - 1));
        }
        const int rows = read ? lesser(fft_granule, array.rows - first) : 0;
        // Through a block, because rows of a power-of-two length would push one another out of the cache.
        std::array<std::array<Complex<Real>, width>, fft_granule> block;
        for (int row = 0; row < fft_granule; ++row) {
            if (row < rows && columns == width) {
                std::memcpy(block[row].data(), corner + array.index(first + row, 0), sizeof(block[row]));
            } else {
                block[row] = {};
                std::copy_n(corner + (row < rows ? array.index(first + row, 0) : 0), row < rows ? columns : 0,
                            block[row].begin());
            }
        }
        for (int index = 0; index < columns; ++index) {
            Complex<Real>* line = column(index) + first;
            for (int row = 0; row < fft_granule; ++row) {
                line[row] = block[row][index];
            }
        }
    }
}

template <class Real>
void ColumnStrip<Real>::transform(const LineFft<Real>& fft) {
    for (int index = 0; index < width; ++index) {
        fft(column(index));
    }
}

template <class Real>
void ColumnStrip<Real>::store(Complex<Real>* corner, Shape array, int columns,
                              std::span<const std::uint8_t> occupied) const {
    constexpr int look_ahead = 8;
    for (int row = 0; row < array.rows; ++row) {
        if (!occupied.empty() && occupied[row / fft_granule] == 0) {
            continue;
        }
        const Complex<Real>* later = corner + array.index(lesser(row + look_ahead, array.rows - 1), 0);
        __builtin_prefetch(later, 1);
        __builtin_prefetch(later + columns - 1, 1);
        for (int index = 0; index < columns; ++index) {
            corner[array.index(row, index)] = lines_.data()[layout_.index(index, row)];
        }
    }
}

template class LineFft<float>;
template class LineFft<double>;
template class ColumnStrip<float>;
template class ColumnStrip<double>;

} // namespace phasor
