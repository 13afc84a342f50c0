#pragma once

#include "core/base/shape.hpp"
#include "core/device/buffer.hpp"
#include "core/device/fft_direction.hpp"

#include <cuda_runtime.h>

#include <string>

namespace phasor::gpu {

/// Throws an Error unless a CUDA call succeeded.
void check(cudaError_t status);

/// After a kernel launch.
inline void check_launch() {
    check(cudaGetLastError());
}

struct DeviceLimits {
    int multiprocessors;
    std::size_t shared_bytes_per_block; ///< when a kernel opts in
};

const DeviceLimits& limits();

/// The allowance belongs to the kernel and not to a launch, so concurrent runs must all ask for the same.
template <class Kernel>
void allow_all_shared_memory(Kernel kernel) {
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, limits().shared_bytes_per_block));
}

namespace detail {

constexpr int block_threads = 256;
constexpr int most_emitted = 2; ///< by one index of a gather

template <class T>
struct Emitter {
    T* held;
    unsigned* used;

    PHASOR_PORTABLE void operator()(T value, bool wanted = true) const {
        if (wanted) {
            held[atomic_add(*used, 1U)] = value;
        }
    }
};

/// Threads run along a row, and over several rows where rows are short. Blocks stride over the rest.
struct Launch {
    dim3 blocks;
    dim3 threads;

    Launch(Shape shape, int most_blocks);
};

template <class Body>
__device__ void visit(Shape shape, Body body) {
    for (unsigned row = blockIdx.y * blockDim.y + threadIdx.y; row < shape.rows; row += gridDim.y * blockDim.y) {
        for (unsigned column = blockIdx.x * blockDim.x + threadIdx.x; column < shape.columns;
             column += gridDim.x * blockDim.x) {
            body(static_cast<int>(row), static_cast<int>(column));
        }
    }
}

template <class Body>
__global__ void __launch_bounds__(block_threads) for_each_kernel(Shape shape, const __grid_constant__ Body body) {
    visit(shape, [&](int row, int column) { body(row, column); });
}

template <class Total, class Body>
__global__ void __launch_bounds__(block_threads)
    reduce_kernel(Shape shape, const __grid_constant__ Body body, Total* parts) {
    Total total;
    visit(shape, [&](int row, int column) { body(total, row, column); });

    __shared__ alignas(Total) char storage[block_threads * sizeof(Total)];
    auto* totals = reinterpret_cast<Total*>(storage);
    const unsigned thread = threadIdx.y * blockDim.x + threadIdx.x;
    totals[thread] = total;
    for (unsigned half = block_threads / 2; half > 0; half /= 2) {
        __syncthreads();
        if (thread < half) {
            totals[thread].merge(totals[thread + half]);
        }
    }
    if (thread == 0) {
        parts[blockIdx.y * gridDim.x + blockIdx.x] = totals[0];
    }
}

template <class Body>
__global__ void __launch_bounds__(block_threads) index_kernel(std::size_t count, const __grid_constant__ Body body) {
    if (const std::size_t index = std::size_t{blockIdx.x} * block_threads + threadIdx.x; index < count) {
        body(index);
    }
}

/// A block collects its values in shared memory, so that it claims its place in the output only once.
template <class T, class Body>
__global__ void __launch_bounds__(block_threads)
    gather_kernel(std::size_t count, T* out, unsigned long long* total, const __grid_constant__ Body body) {
    __shared__ alignas(T) char storage[most_emitted * block_threads * sizeof(T)];
    __shared__ unsigned used;
    __shared__ unsigned long long start;
    auto* held = reinterpret_cast<T*>(storage);
    if (threadIdx.x == 0) {
        used = 0;
    }
    __syncthreads();
    if (const std::size_t index = std::size_t{blockIdx.x} * block_threads + threadIdx.x; index < count) {
        body(index, Emitter<T>{held, &used});
    }
    __syncthreads();
    if (threadIdx.x == 0 && used > 0) {
        start = atomicAdd(total, used);
    }
    __syncthreads();
    for (unsigned place = threadIdx.x; place < used; place += block_threads) {
        out[start + place] = held[place];
    }
}

/// A block, with a warp to each row.
struct Team {
    static constexpr int lanes = 1;
    static constexpr int warp = 32;
    static constexpr int wide_lanes = 4;
    static constexpr int pitch = warp;
    int first_row;
    int first_column;

    template <int unrolling = 2, class Body>
    PHASOR_PORTABLE void for_each(Shape shape, Body body) const {
        for (int row = first_row; row < shape.rows; row += block_threads / warp) {
            PHASOR_UNROLL(unrolling)
            for (int column = first_column; column < shape.columns; column += warp) {
                body(row, column);
            }
        }
        meet();
    }

    /// Many loads go out before the first is used, to hide their latency.
    template <class Start, class Convert>
    PHASOR_PORTABLE void copy_rows(Shape shape, float* out, Start start_of, Convert convert) const {
        constexpr int warps = block_threads / warp;
        constexpr int depth = 5;
        for (int row = first_row; row < shape.rows; row += 2 * warps) {
            const bool has_second = row + warps < shape.rows;
            const auto* first = start_of(row);
            const auto* second = start_of(has_second ? row + warps : row);
            PHASOR_UNROLL(1)
            for (int column = first_column; column < shape.columns; column += depth * warp) {
                std::remove_cvref_t<decltype(*first)> values[2][depth] = {};
                PHASOR_UNROLL(5)
                for (int i = 0; i < depth; ++i) {
                    if (column + i * warp < shape.columns) {
                        values[0][i] = (first + column)[i * warp];
                        values[1][i] = (second + column)[i * warp];
                    }
                }
                float* to = out + row * shape.columns + column;
                PHASOR_UNROLL(5)
                for (int i = 0; i < depth; ++i) {
                    if (column + i * warp < shape.columns) {
                        to[i * warp] = convert(values[0][i]);
                        (to + (has_second ? warps * shape.columns : 0))[i * warp] = convert(values[1][i]);
                    }
                }
            }
        }
        meet();
    }

    template <class Body>
    PHASOR_PORTABLE void for_each_group(Shape shape, Body body) const {
        for_each<1>(shape, body);
    }

    template <class Body>
    PHASOR_PORTABLE void for_each_wide_group(Shape shape, Body body) const {
        constexpr int width = wide_lanes * pitch;
        const bool by_rows = shape.rows > 1;
        for (int row = by_rows ? first_row : 0; row < shape.rows; row += block_threads / warp) {
            PHASOR_UNROLL(1)
            for (int column = first_column + (by_rows ? 0 : first_row * width); column < shape.columns;
                 column += by_rows ? width : wide_lanes * block_threads) {
                body(row, column);
            }
        }
        meet();
    }

    PHASOR_PORTABLE static void meet() {
#ifdef __CUDA_ARCH__
        __syncthreads();
#endif
    }
};

/// A job that needs few registers may say so, and more of its blocks then hide each other's waits.
template <class Body>
constexpr int blocks_at_once = requires { Body::is_lean; } ? 6 : 4;

template <class Body>
__global__ void __launch_bounds__(block_threads, blocks_at_once<Body>)
    tile_kernel(int tiles_across, const __grid_constant__ Body body) {
    extern __shared__ float tile_scratch[];
    const int thread = threadIdx.x;
    const int tile = blockIdx.x;
    body(Team{thread / Team::warp, thread % Team::warp}, Pixel{tile / tiles_across, tile % tiles_across}, tile_scratch);
}

} // namespace detail

/// The GPU as a device, with the members of phasor::Cpu. Each host thread has a stream of its own, so the window's
/// small requests do not queue behind a run.
struct Cuda {
    static constexpr const char* name = "cuda";
    static constexpr bool reads_host_memory = false;
    static constexpr int reduction_run = 1;

    static std::string description();

    static void* allocate(std::size_t bytes);
    static void release(void* memory, std::size_t bytes);
    static std::size_t available_bytes();
    static bool has_failed();

    /// Host memory as kernels see it, for as long as it is held. Null where a copy serves better.
    static std::shared_ptr<void> map(const void* host, std::size_t bytes);

    static void clear(void* memory, std::size_t bytes);
    static void copy(void* to, const void* from, std::size_t bytes);
    static void send(void* to, const void* from, std::size_t bytes);
    static void wait();

    template <class Real>
    static void fft(Complex<Real>* arrays, Shape shape, int count);
    static void transform_rows(Complex<float>* array, Shape shape, FftDirection direction);
    static void transform_columns(Complex<float>* array, Shape shape, FftDirection direction);

    template <class Body>
    static void for_each(Shape shape, Body body) {
        if (shape.size() > 0) {
            const detail::Launch launch(shape, 64 * limits().multiprocessors);
            detail::for_each_kernel<<<launch.blocks, launch.threads>>>(shape, body);
            check_launch();
        }
    }

    template <class Body>
    static void for_each_task(int count, Body body) {
        for_each({1, count}, Task<Body>{body});
    }

    template <class Total, class Body>
    static Total reduce(Shape shape, Body body, int /*work_per_element*/ = 1) {
        const detail::Launch launch(shape, 8 * limits().multiprocessors);
        Buffer<Total, Cuda> parts(launch.blocks.x * launch.blocks.y);
        detail::reduce_kernel<<<launch.blocks, launch.threads>>>(shape, body, parts.data());
        check_launch();
        Total total;
        for (const Total& part : parts.to_host()) {
            total.merge(part);
        }
        return total;
    }

    template <class T, class Body>
    static std::size_t gather(std::size_t count, T* out, Body body) {
        if (count == 0) {
            return 0;
        }
        auto total = Buffer<unsigned long long, Cuda>::zeroed(1);
        detail::gather_kernel<<<blocks_for(count), detail::block_threads>>>(count, out, total.data(), body);
        check_launch();
        return total.to_host().front();
    }

    template <class Body>
    static void for_each_index(std::size_t count, Body body) {
        if (count > 0) {
            detail::index_kernel<<<blocks_for(count), detail::block_threads>>>(count, body);
            check_launch();
        }
    }

    static std::size_t most_scratch_floats() { return limits().shared_bytes_per_block / sizeof(float); }

    template <class Body>
    static void for_each_tile(Shape tiles, std::size_t scratch_floats, const Body& body) {
        const std::size_t bytes = scratch_floats * sizeof(float);
        if (constexpr std::size_t without_asking = 48 << 10; bytes > without_asking) {
            allow_all_shared_memory(detail::tile_kernel<Body>);
        }
        detail::tile_kernel<<<tiles.size(), detail::block_threads, bytes>>>(tiles.columns, body);
        check_launch();
    }

    static unsigned blocks_for(std::size_t count) { return divide_up<std::size_t>(count, detail::block_threads); }

    template <class Body>
    struct Task {
        Body body;

        __device__ void operator()(int, int index) const { body(index); }
    };
};

} // namespace phasor::gpu
