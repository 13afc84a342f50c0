#include "gpu/runtime/butterfly.cuh"
#include "gpu/runtime/cuda.cuh"
#include "gpu/sar/row_order.cuh"

namespace phasor::gpu {
namespace {

constexpr int strip = 32;
constexpr int inner = 8;

struct TwoStages {
    const Complex<float>* from;
    Complex<float>* to;
    Shape shape;
    int columns;
    int span; ///< the rows of a run that the outer stage splits
};

/// A block takes the `outer` x `inner` rows that two stages mix, over a strip of columns.
template <int sign, bool scrambles, int outer>
__global__ void __launch_bounds__(strip* inner) two_stages_kernel(const TwoStages job) {
    __shared__ Complex<float> between[outer * inner][strip];
    const int stride = job.span / (outer * inner);
    const int place = blockIdx.y % stride;
    const int column = lesser<int>(blockIdx.x * strip + threadIdx.x, job.columns - 1); // spare lanes repeat the last
    const std::size_t first = job.shape.index(blockIdx.y / stride * job.span + place, column);
    const std::size_t step = job.shape.index(stride, 0);
    const bool is_spare = blockIdx.x * strip + threadIdx.x >= job.columns;

    const auto read_array = [&](int row) { return job.from[first + row * step]; };
    const auto write_array = [&](int row, Complex<float> value) {
        if (!is_spare) {
            job.to[first + row * step] = value;
        }
    };
    const auto read_shared = [&](int row) { return between[row][threadIdx.x]; };
    const auto write_shared = [&](int row, Complex<float> value) { between[row][threadIdx.x] = value; };
    const int y = threadIdx.y;
    const auto outer_stage = [&](auto read, auto write) {
        stage<sign, outer, scrambles>(
            place + y * stride, job.span, [&](int i) { return read(i * inner + y); },
            [&](int i, Complex<float> value) { write(i * inner + y, value); });
    };
    const auto inner_stage = [&](auto read, auto write) {
#pragma unroll
        for (int run = 0; run < outer / inner; ++run) {
            const int start = (run * inner + y) * inner;
            stage<sign, inner, scrambles>(
                place, job.span / outer, [&](int i) { return read(start + i); },
                [&](int i, Complex<float> value) { write(start + i, value); });
        }
    };
    if constexpr (scrambles) {
        outer_stage(read_array, write_shared);
        __syncthreads();
        inner_stage(read_shared, write_array);
    } else {
        inner_stage(read_array, write_shared);
        __syncthreads();
        outer_stage(read_shared, write_array);
    }
}

template <int sign, bool scrambles>
void run(const TwoStages& job, int outer) {
    const dim3 blocks(divide_up(job.columns, strip), job.shape.rows / (outer * inner));
    const auto kernel = outer == 24   ? two_stages_kernel<sign, scrambles, 24>
                        : outer == 16 ? two_stages_kernel<sign, scrambles, 16>
                                      : two_stages_kernel<sign, scrambles, 8>;
    kernel<<<blocks, dim3(strip, inner)>>>(job);
    check_launch();
}

} // namespace

RowOrder::RowOrder(int rows) {
    for (const int third : {8, 16}) {
        for (const int first : {8, 16, 24}) {
            if (is_natural() && rows == first * inner * third * inner) {
                first_radix_ = first;
                third_radix_ = third;
            }
        }
    }
}

void RowOrder::scramble(const Complex<float>* from, Complex<float>* to, Shape shape, int columns,
                        FftDirection direction) const {
    const auto stages = direction == FftDirection::forward ? run<-1, true> : run<1, true>;
    stages({from, to, shape, columns, shape.rows}, first_radix_);
    stages({to, to, shape, columns, third_radix_ * inner}, third_radix_);
}

void RowOrder::unscramble(Complex<float>* array, Shape shape, int columns, FftDirection direction) const {
    const auto stages = direction == FftDirection::forward ? run<-1, false> : run<1, false>;
    stages({array, array, shape, columns, third_radix_ * inner}, third_radix_);
    stages({array, array, shape, columns, shape.rows}, first_radix_);
}

} // namespace phasor::gpu
