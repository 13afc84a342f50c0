#include "gpu/runtime/butterfly.cuh"
#include "gpu/runtime/cuda.cuh"
#include "gpu/sar/fused_rows.cuh"

namespace phasor::gpu {
namespace {

/// A block takes one row through three stages forward and three back. The two innermost share their registers.
template <int first_radix, int second_radix, int last_radix, int threads>
__global__ void __launch_bounds__(threads)
    fused_rows_kernel(const sar::RowPass pass, Complex<float>* array, int columns_used, int rows_at_once) {
    constexpr int run = second_radix * last_radix; // what the first stage leaves
    constexpr int length = first_radix * run;
    constexpr int run_stride = run + 1; // puts the runs' starts in different banks
    extern __shared__ Complex<float> runs[];
    const int thread = threadIdx.x;
    const sar::RowPhases& phases = pass.rows[blockIdx.x];
    Complex<float>* samples = array + static_cast<std::size_t>(blockIdx.x) * length;

    const auto second_stage = [&](auto sign) {
        __syncthreads();
        for (int task = thread; task < first_radix * last_radix; task += threads) {
            Complex<float>* values = runs + task / last_radix * run_stride + task % last_radix;
            stage<sign.value, second_radix>(
                task % last_radix, run, [&](int i) { return values[i * last_radix]; },
                [&](int i, Complex<float> value) { values[i * last_radix] = value; });
        }
        __syncthreads();
    };

    for (int place = thread; place < run; place += threads) {
        Complex<float> values[first_radix]; // all loads go out before the first is used
#pragma unroll
        for (int i = 0; i < first_radix; ++i) {
            values[i] = i * run + place < columns_used ? samples[i * run + place] : Complex<float>{};
        }
        stage<-1, first_radix>(
            place, length, [&](int i) { return values[i] * pass.scaling(phases, i * run + place); },
            [&](int i, Complex<float> value) { runs[i * run_stride + place] = value; });
    }
    second_stage(std::integral_constant<int, -1>{});

    // Task t holds the bins from t on, so that a warp reads the window in one piece.
    constexpr int tasks = first_radix * second_radix;
    for (int task = thread; task < tasks; task += threads) {
        Complex<float>* stored = runs + task % first_radix * run_stride + task / first_radix * last_radix;
        Lanes<Complex<float>, last_radix> values;
#pragma unroll
        for (int i = 0; i < last_radix; ++i) {
            values[i] = stored[i];
        }
        small_dft<-1>(values);
#pragma unroll
        for (int i = 0; i < last_radix; ++i) {
            values[i] = values[i] * pass.compression(phases, i * tasks + task);
        }
        small_dft<1>(values);
#pragma unroll
        for (int i = 0; i < last_radix; ++i) {
            stored[i] = values[i];
        }
    }

    second_stage(std::integral_constant<int, 1>{});
    // A row fills a multiprocessor, so nothing else would hide the wait for the next one.
    if (blockIdx.x + rows_at_once < gridDim.x) {
        for (int column = 16 * thread; column < columns_used; column += 16 * threads) {
            asm volatile(
                "prefetch.global.L2 [%0];" ::"l"(samples + static_cast<std::size_t>(rows_at_once) * length + column));
        }
    }
    const sar::RowPhases kept = phases; // a store to the array could otherwise have changed them
    for (int place = thread; place < run; place += threads) {
        stage<1, first_radix>(
            place, length, [&](int i) { return runs[i * run_stride + place]; },
            [&](int i, Complex<float> value) {
                if (const int column = i * run + place; column < columns_used) {
                    samples[column] = value * pass.azimuth(kept, column);
                }
            });
    }
}

template <int first_radix, int second_radix, int last_radix, int threads>
bool try_radices(const sar::RowPass& pass, Complex<float>* array, Shape used) {
    constexpr int run = second_radix * last_radix;
    constexpr std::size_t shared_bytes = first_radix * (run + 1) * sizeof(Complex<float>);
    if (pass.length != first_radix * run || shared_bytes > limits().shared_bytes_per_block) {
        return false;
    }
    const auto kernel = fused_rows_kernel<first_radix, second_radix, last_radix, threads>;
    allow_all_shared_memory(kernel);
    kernel<<<used.rows, threads, shared_bytes>>>(pass, array, used.columns, limits().multiprocessors);
    check_launch();
    return true;
}

template <int first_radix>
bool try_octaves(const sar::RowPass& pass, Complex<float>* array, Shape used) {
    constexpr int threads = first_radix == 24 ? 384 : 512;
    return try_radices<first_radix, 32, 32, threads>(pass, array, used) ||
           try_radices<first_radix, 32, 16, threads>(pass, array, used) ||
           try_radices<first_radix, 16, 16, 256>(pass, array, used);
}

} // namespace

bool try_fused_rows(const sar::RowPass& pass, Complex<float>* array, Shape used) {
    return try_radices<32, 32, 16, 512>(pass, array, used) || try_radices<32, 16, 16, 256>(pass, array, used) ||
           try_radices<16, 16, 16, 256>(pass, array, used) || try_octaves<18>(pass, array, used) ||
           try_octaves<20>(pass, array, used) || try_octaves<24>(pass, array, used) ||
           try_octaves<25>(pass, array, used) || try_octaves<27>(pass, array, used);
}

} // namespace phasor::gpu
