#include "gpu/runtime/butterfly.cuh"
#include "gpu/runtime/cuda.cuh"
#include "gpu/sar/fused_columns.cuh"

#include <cuda/atomic>

#include <utility>

namespace phasor::gpu {
namespace {

// A column is too long for a block, so its transform has two halves. They meet in a few strips of scratch memory,
// small enough to stay in the L2 cache. A second half waits for its strip's first halves, and a first half for the
// second halves that last used its slot. CUDA may start blocks in any order, so each draws a ticket that names its
// task. It then waits only for earlier tickets, whose blocks are already running.

constexpr int width = 32;
constexpr int inner = 8;
using UsualRadices = std::integer_sequence<int, 2, 3, 4, 5, 6, 8, 9, 10, 12, 16, 18, 20, 24>;
/// In a kernel of their own, since they need twice the registers.
using LargeRadices = std::integer_sequence<int, 20, 24, 32, 36, 40, 48>;

struct Schedule {
    int outer[2]; ///< each half transforms outer x inner rows
    int groups;   ///< of `width` columns, in a strip
    int strips;
    int lag; ///< strips by which second halves follow
    int slots;
    Complex<float>* scratch;
    int* finished; ///< blocks, for each strip and half
    int* tickets;  ///< drawn so far

    __host__ __device__ int blocks(int half) const { return outer[1 - half] * inner * groups; }
};

extern __shared__ Complex<float> between[][width];

/// Its transform has not yet begun, so a block passes the ticket on in that memory.
__device__ int draw_ticket(const Schedule& plan) {
    auto& ticket = reinterpret_cast<int&>(between[0][0]);
    if (threadIdx.x == 0 && threadIdx.y == 0) {
        ticket = atomicAdd(plan.tickets, 1);
    }
    __syncthreads();
    const int drawn = ticket;
    __syncthreads();
    return drawn;
}

__device__ void wait_for(const int* counter, int count) {
    if (threadIdx.x == 0 && threadIdx.y == 0) {
        while (cuda::atomic_ref<const int, cuda::thread_scope_device>(*counter).load(cuda::memory_order_acquire) <
               count) {
            __nanosleep(64);
        }
    }
    __syncthreads();
}

/// Two stages of decimation in frequency. `write` takes the two digits of each bin, the lower first.
template <int sign, int outer, bool is_last, class Read, class Write>
__device__ __forceinline__ void two_stages(int place, int span, Read read, Write write) {
    const int y = threadIdx.y;
    stage<sign, outer, true>(
        place + y * (span / (outer * inner)), span, [&](int i) { return read(i * inner + y); },
        [&](int i, Complex<float> value) { between[i * inner + y][threadIdx.x] = value; });
    __syncthreads();
    for (int run = y; run < outer; run += inner) {
        stage<sign, inner, true>(
            place, is_last ? 0 : span / outer, [&](int i) { return between[run * inner + i][threadIdx.x]; },
            [&](int i, Complex<float> value) { write(run + outer * i, value); });
    }
}

template <class Body, int... radices>
__device__ __forceinline__ void with_radix(int radix, std::integer_sequence<int, radices...>, Body body) {
    ((radix == radices ? body(std::integral_constant<int, radices>{}) : void()), ...);
}

__device__ float2* as_pair(const Complex<float>* value) {
    return reinterpret_cast<float2*>(const_cast<Complex<float>*>(value));
}

template <int sign, class Radices, int blocks_at_once>
__global__ void __launch_bounds__(width* inner, blocks_at_once)
    fused_columns_kernel(const __grid_constant__ ColumnStep step, const __grid_constant__ Schedule plan) {
    const int task = draw_ticket(plan);
    const int per_round = plan.blocks(0) + plan.blocks(1);
    const int half = task % per_round < plan.blocks(0) ? 0 : 1;
    const int strip = task / per_round - half * plan.lag;
    if (strip < 0 || strip >= plan.strips) {
        return;
    }
    const int block = task % per_round - half * plan.blocks(0);
    const int place = block / plan.groups;
    const int column = (strip * plan.groups + block % plan.groups) * width + threadIdx.x;
    const bool is_used = column < step.columns;
    const int lengths[] = {plan.outer[0] * inner, plan.outer[1] * inner};
    Complex<float>* scratch =
        plan.scratch + (strip % plan.slots * plan.groups + block % plan.groups) * step.shape.rows * width + threadIdx.x;

    if (half == 0) {
        if (strip >= plan.slots) {
            wait_for(plan.finished + 2 * (strip - plan.slots) + 1, plan.blocks(1));
        }
        with_radix(plan.outer[0], Radices{}, [&](auto outer) {
            two_stages<sign, outer.value, false>(
                place, step.shape.rows,
                [&](int index) {
                    const int row = index * lengths[1] + place;
                    const bool is_stored = is_used && row < step.from_shape.rows;
                    const auto value = std::bit_cast<Complex<float>>(
                        is_stored ? __ldcs(as_pair(step.from + step.from_shape.index(row, column))) : float2{});
                    return step.before != nullptr
                               ? value * std::bit_cast<Complex<float>>(__ldg(as_pair(step.before + row)))
                               : value;
                },
                [&](int bin, Complex<float> value) {
                    __stcg(as_pair(scratch + (bin * lengths[1] + place) * width), std::bit_cast<float2>(value));
                });
        });
    } else {
        wait_for(plan.finished + 2 * strip, plan.blocks(0));
        with_radix(plan.outer[1], Radices{}, [&](auto outer) {
            two_stages<sign, outer.value, true>(
                0, outer.value * inner,
                [&](int index) {
                    return std::bit_cast<Complex<float>>(
                        __ldcg(as_pair(scratch + (place * outer.value * inner + index) * width)));
                },
                [&](int bin, Complex<float> value) {
                    const int row = place + bin * lengths[0];
                    if (is_used && row >= step.first_kept && row - step.first_kept < step.kept.rows) {
                        __stcs(as_pair(step.out + step.kept.index(row - step.first_kept, column)),
                               std::bit_cast<float2>(
                                   step.after != nullptr
                                       ? value * std::bit_cast<Complex<float>>(__ldg(as_pair(step.after + row)))
                                       : value));
                    }
                });
        });
    }
    __syncthreads();
    if (threadIdx.x == 0 && threadIdx.y == 0) {
        cuda::atomic_ref<int, cuda::thread_scope_device>(plan.finished[2 * strip + half])
            .fetch_add(1, cuda::memory_order_release);
    }
}

/// The most even split, or zeros if there is none.
template <int... radices>
std::pair<int, int> split(int rows, std::integer_sequence<int, radices...>) {
    for (const int first : {radices...}) {
        for (const int second : {radices...}) {
            if (second <= first && first * second * inner * inner == rows) {
                return {first, second};
            }
        }
    }
    return {};
}

template <class Radices, int blocks_at_once>
bool try_radices(const ColumnStep& step) {
    const auto [first, second] = split(step.shape.rows, Radices{});
    const std::size_t shared_bytes = first * inner * width * sizeof(Complex<float>);
    if (first == 0 || shared_bytes > limits().shared_bytes_per_block) {
        return false;
    }
    constexpr int strip_cells = 256 << 10;
    const int groups = clamped(strip_cells / (step.shape.rows * width), 1, divide_up(step.columns, width));
    const int lag = clamped(4 * strip_cells / (step.shape.rows * groups * width), 2, 4);
    Schedule plan{{first, second}, groups, divide_up(step.columns, groups * width), lag, 2 * lag};
    Buffer<Complex<float>, Cuda> scratch(
        Shape{step.shape.rows, lesser(plan.slots, plan.strips) * groups * width}.size());
    auto finished = Buffer<int, Cuda>::zeroed(2 * plan.strips + 1);
    plan.scratch = scratch.data();
    plan.finished = finished.data();
    plan.tickets = finished.data() + 2 * plan.strips;
    const auto kernel = step.direction == FftDirection::forward ? fused_columns_kernel<-1, Radices, blocks_at_once>
                                                                : fused_columns_kernel<1, Radices, blocks_at_once>;
    allow_all_shared_memory(kernel);
    kernel<<<(plan.strips + plan.lag) * (plan.blocks(0) + plan.blocks(1)), dim3(width, inner), shared_bytes>>>(step,
                                                                                                               plan);
    check_launch();
    return true;
}

} // namespace

bool try_fused_columns(const ColumnStep& step) {
    return try_radices<UsualRadices, 4>(step) || try_radices<LargeRadices, 2>(step);
}

} // namespace phasor::gpu
