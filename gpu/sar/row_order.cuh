#pragma once

// Between two transforms, nothing needs the rows in order. For a few common lengths, leaving them digit-reversed lets
// a transform down the columns run in place at the speed of two copies, which is faster than cuFFT.

#include "core/base/fft_direction.hpp"
#include "core/base/shape.hpp"

namespace phasor::gpu {

class RowOrder {
public:
    /// The natural order.
    RowOrder() = default;
    /// Digit-reversed if there are kernels for so many rows, and else natural.
    explicit RowOrder(int rows);

    [[nodiscard]] __host__ __device__ bool is_natural() const { return first_radix_ == 0; }

    /// Which row of the natural order this one holds.
    [[nodiscard]] __device__ int bin(int row) const {
        if (is_natural()) {
            return row;
        }
        int bin = 0;
        for (const int radix : {8, third_radix_, 8, first_radix_}) {
            bin = bin * radix + row % radix;
            row /= radix;
        }
        return bin;
    }

    // Transforms from the natural order into this one, and from this one into the natural. `from` may be `to`.
    void scramble(const Complex<float>* from, Complex<float>* to, Shape shape, int columns,
                  FftDirection direction) const;
    void unscramble(Complex<float>* array, Shape shape, int columns, FftDirection direction) const;

private:
    // The stages' radices are first, 8, third and 8.
    int first_radix_ = 0;
    int third_radix_ = 0;
};

} // namespace phasor::gpu
