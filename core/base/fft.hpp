#pragma once

#include "core/base/buffer.hpp"
#include "core/base/cpu.hpp"

#include <cstdint>
#include <span>

namespace phasor {

/// Every transform length is a multiple of this, which keeps rows aligned and divides grids into whole tiles.
inline constexpr int fft_granule = 16;

/// The smallest length of at least `minimum` that transforms quickly.
int fast_fft_length(double minimum);

/// The forward transform, exp(-2 pi i j k / n), of one aligned line. Plans are cached, and any thread may run them.
template <class Real>
class LineFft {
public:
    explicit LineFft(int length);
    void operator()(Complex<Real>* line) const;

private:
    void* plan_;
};

/// Transforms a few neighbouring columns of an array, gathered into lines that stay in cache.
template <class Real>
class ColumnStrip {
public:
    static constexpr int width = fft_granule;

    explicit ColumnStrip(Shape array);

    /// `corner` is the strip's first element. `occupied` has a flag for every `fft_granule` rows; rows without it
    /// are taken as zero. Left empty, all rows are read.
    void transform(const Complex<Real>* corner, std::span<const std::uint8_t> occupied = {});
    void store(Complex<Real>* corner) const;

    [[nodiscard]] const Complex<Real>* column(int index) const { return lines_.data() + layout_.index(index, 0); }

private:
    Shape array_;
    Shape layout_;
    LineFft<Real> fft_;
    Buffer<Complex<Real>, Cpu> lines_;
};

} // namespace phasor
