#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "gpu/runtime/cuda.cuh"
#include "gpu/runtime/device.hpp"
#include "gpu/runtime/staging.cuh"

#include <bit>
#include <cstdint>

namespace phasor::gpu {
namespace {

std::atomic<const char*> fatal_fault = nullptr;

const cudaDeviceProp& properties() {
    static const cudaDeviceProp first_device = [] {
        cudaDeviceProp found{};
        check(cudaGetDeviceProperties(&found, 0));
        return found;
    }();
    return first_device;
}

cudaMemPool_t memory_pool() {
    static const cudaMemPool_t pool = [] {
        cudaMemPool_t found{};
        check(cudaDeviceGetDefaultMemPool(&found, 0));
        std::uint64_t keep_all = UINT64_MAX; // between runs, so that buffers cost nothing to make again
        check(cudaMemPoolSetAttribute(found, cudaMemPoolAttrReleaseThreshold, &keep_all));
        return found;
    }();
    return pool;
}

__global__ void probe() {}

std::optional<std::string> find_obstacle() {
    int count = 0;
    if (const cudaError_t status = cudaGetDeviceCount(&count); status != cudaSuccess || count == 0) {
        return status == cudaErrorInsufficientDriver
                   ? "there is no NVIDIA driver, or it is older than this build's CUDA"
                   : cudaGetErrorString(status == cudaSuccess ? cudaErrorNoDevice : status);
    }
    try { // the card may be one that this build has no code for
        memory_pool();
        probe<<<1, 1>>>();
        check_launch();
        Cuda::wait();
    } catch (const Error& error) {
        return error.what();
    }
    return std::nullopt;
}

} // namespace

std::optional<std::string> why_unavailable() {
    static const std::optional<std::string> obstacle = find_obstacle();
    if (!obstacle && Cuda::has_failed()) {
        return std::string("it has failed until Phasor is started again: ") + fatal_fault.load();
    }
    return obstacle;
}

void give_up(const char* why) {
    fatal_fault = why;
}

std::size_t bytes_in_use() {
    return memory_meter<Cuda>.used();
}

void check(cudaError_t status) {
    if (status != cudaSuccess && !Cuda::has_failed()) {
        const cudaError_t lasting = cudaStreamQuery(cudaStreamPerThread);
        cudaGetLastError(); // or the next launch would be blamed for it
        if (lasting == cudaSuccess || lasting == cudaErrorNotReady) {
            const std::string why = std::string("GPU: ") + cudaGetErrorString(status);
            status == cudaErrorMemoryAllocation ? throw OutOfMemory(why) : throw Error(why);
        }
        give_up(cudaGetErrorString(lasting));
    }
    if (Cuda::has_failed()) {
        throw Error(std::string("GPU: ") + fatal_fault.load() + ". With the back end auto, the next run takes the CPU");
    }
}

bool Cuda::has_failed() {
    return fatal_fault != nullptr;
}

const DeviceLimits& limits() {
    static const DeviceLimits found = [] {
        const char* imposed = std::getenv("PHASOR_SHARED_KIB");
        const double bytes = 1024 * greater(parse_number(imposed != nullptr ? imposed : "").value_or(HUGE_VAL), 48.0);
        return DeviceLimits{properties().multiProcessorCount,
                            static_cast<std::size_t>(lesser<double>(bytes, properties().sharedMemPerBlockOptin))};
    }();
    return found;
}

detail::Launch::Launch(Shape shape, int most_blocks) {
    // Rows that a warp does not fill waste lanes, so the width is the largest power of two that nearly divides them.
    int width = static_cast<int>(lesser<unsigned>(std::bit_ceil<unsigned>(shape.columns), block_threads));
    while (width > 16 && divide_up(shape.columns, width) * width - shape.columns > shape.columns / 8) {
        width /= 2;
    }
    threads = dim3(width, block_threads / width);
    const int across = lesser(divide_up(shape.columns, width), most_blocks);
    blocks = dim3(across, clamped(divide_up<int>(shape.rows, threads.y), 1, divide_up(most_blocks, across)));
}

std::string Cuda::description() {
    return properties().name;
}

void* Cuda::allocate(std::size_t bytes) {
    void* memory = nullptr;
    check(cudaMallocFromPoolAsync(&memory, greater<std::size_t>(bytes, 1), memory_pool(), cudaStreamPerThread));
    return memory;
}

void Cuda::release(void* memory, std::size_t) {
    cudaFreeAsync(memory, cudaStreamPerThread); // a failure here has been or will be reported by another call
}

std::size_t Cuda::available_bytes() {
    std::size_t free = 0;
    std::size_t total = 0;
    std::uint64_t pooled = 0;
    check(cudaMemGetInfo(&free, &total));
    check(cudaMemPoolGetAttribute(memory_pool(), cudaMemPoolAttrReservedMemCurrent, &pooled));
    return free + pooled - lesser<std::size_t>(pooled, memory_meter<Cuda>.used());
}

std::shared_ptr<void> Cuda::map(const void* host, std::size_t bytes) {
    // Only arrays that have pages to themselves, as pages are what is locked.
    const bool suits = bytes >= 1 << 20 && reinterpret_cast<std::uintptr_t>(host) % (64 << 10) == 0;
    if (!suits || (properties().integrated == 0 && std::getenv("PHASOR_MAP_HOST_MEMORY") == nullptr)) {
        return nullptr;
    }
    void* start = const_cast<void*>(host);
    if (cudaHostRegister(start, bytes, cudaHostRegisterMapped) != cudaSuccess) {
        cudaGetLastError();
        return nullptr;
    }
    const std::shared_ptr<void> locked(start, [](void* memory) {
        cudaStreamSynchronize(cudaStreamPerThread);
        cudaHostUnregister(memory);
    });
    void* seen = nullptr;
    check(cudaHostGetDevicePointer(&seen, start, 0));
    return {locked, seen};
}

void Cuda::clear(void* memory, std::size_t bytes) {
    check(cudaMemsetAsync(memory, 0, bytes, cudaStreamPerThread));
}

void Cuda::copy(void* to, const void* from, std::size_t bytes) {
    if (try_staged_copy(to, from, bytes)) {
        return;
    }
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, cudaStreamPerThread));
    wait();
}

void Cuda::send(void* to, const void* from, std::size_t bytes) {
    if (try_staged_copy(to, from, bytes)) {
        return;
    }
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, cudaStreamPerThread)); // stages pageable memory
}

void Cuda::wait() {
    check(cudaStreamSynchronize(cudaStreamPerThread));
}

} // namespace phasor::gpu
