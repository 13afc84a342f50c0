#pragma once

#include "core/base/buffer.hpp"
#include "core/base/shape.hpp"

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

namespace detail {

constexpr int block_threads = 256;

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

} // namespace detail

/// The GPU as a device, with the members of phasor::Cpu. Each host thread has a stream of its own, so the window's
/// small requests do not queue behind a run.
struct Cuda {
    static constexpr const char* name = "cuda";
    static constexpr bool reads_host_memory = false;

    static std::string description();

    static void* allocate(std::size_t bytes);
    static void release(void* memory, std::size_t bytes);
    static std::size_t available_bytes();
    static void clear(void* memory, std::size_t bytes);
    static void copy(void* to, const void* from, std::size_t bytes);
    static void wait();

    template <class Real>
    static void fft(Complex<Real>* arrays, Shape shape, int count);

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
    static Total reduce(Shape shape, Body body) {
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

    template <class Body>
    struct Task {
        Body body;

        __device__ void operator()(int, int index) const { body(index); }
    };
};

} // namespace phasor::gpu
