#pragma once

#include "core/device/buffer.hpp"
#include "core/device/cpu.hpp"
#include "core/device/fft_direction.hpp"

#include <cstdint>
#include <span>

namespace phasor {

/// Every transform length is a multiple of this, which keeps rows aligned and divides grids into whole tiles.
inline constexpr int fft_granule = 16;

/// The smallest length of at least `minimum` that transforms quickly.
int fast_fft_length(double minimum);

/// The transform of one aligned line, in place. Plans are cached, and any thread may run them.
template <class Real>
class LineFft {
public:
    explicit LineFft(int length, FftDirection direction = FftDirection::forward);
    void operator()(Complex<Real>* line) const;

private:
    void* plan_;
};

/// A few neighbouring columns of an array, gathered into aligned lines that stay in cache.
template <class Real>
class ColumnStrip {
public:
    static constexpr int width = fft_granule;

    explicit ColumnStrip(int length);

    /// `corner` is the strip's first element. Lines longer than the array end in zeros. `occupied` has a flag for
    /// every `fft_granule` rows; rows without it are taken as zero. Left empty, all rows are read.
    void load(const Complex<Real>* corner, Shape array, int columns = width,
              std::span<const std::uint8_t> occupied = {});
    void transform(const LineFft<Real>& fft);
    /// Only the rows that `occupied` flags, as for `load`.
    void store(Complex<Real>* corner, Shape array, int columns = width,
               std::span<const std::uint8_t> occupied = {}) const;

    [[nodiscard]] Complex<Real>* column(int index) { return lines_.data() + layout_.index(index, 0); }

private:
    Shape layout_;
    Buffer<Complex<Real>, Cpu> lines_;
};

} // namespace phasor
