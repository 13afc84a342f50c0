#include "core/device/parallel.hpp"
#include "gpu/runtime/cuda.cuh"
#include "gpu/runtime/staging.cuh"

#include <cstring>
#include <mutex>

namespace phasor::gpu {
namespace {

constexpr std::size_t piece = 8 << 20;

bool is_on_card(const void* memory) {
    cudaPointerAttributes attributes{};
    check(cudaPointerGetAttributes(&attributes, memory));
    return attributes.type == cudaMemoryTypeDevice;
}

void copy_on_all_cores(std::byte* to, const std::byte* from, std::size_t bytes) {
    parallel_ranges(bytes, 256 << 10,
                    [=](std::size_t first, std::size_t last) { std::memcpy(to + first, from + first, last - first); });
}

} // namespace

bool try_staged_copy(void* to, const void* from, std::size_t bytes) {
    struct Lane {
        std::mutex mutex;
        std::byte* pinned = nullptr;
    };
    static Lane lanes[2]; // the bus carries both ways at once
    if (bytes < 2 * piece || is_on_card(to) == is_on_card(from)) {
        return false;
    }
    const bool uploads = is_on_card(to);
    std::byte*& pinned = lanes[uploads].pinned;
    const std::unique_lock lock(lanes[uploads].mutex, std::try_to_lock);
    if (!lock) {
        return false;
    }
    if (pinned == nullptr) {
        check(cudaMallocHost(&pinned, 2 * piece));
    }

    const auto move = [&](std::size_t offset, bool on_bus) {
        std::byte* slot = pinned + offset % (2 * piece);
        const std::size_t size = lesser(piece, bytes - offset);
        const bool fills_slot = uploads != on_bus;
        std::byte* target = fills_slot ? slot : static_cast<std::byte*>(to) + offset;
        const std::byte* source = fills_slot ? static_cast<const std::byte*>(from) + offset : slot;
        on_bus ? check(cudaMemcpyAsync(target, source, size, cudaMemcpyDefault, cudaStreamPerThread))
               : copy_on_all_cores(target, source, size);
    };
    for (std::size_t offset = 0; offset < bytes + piece; offset += piece) {
        for (const bool on_bus : {true, false}) {
            // Each piece takes its first step in one round, and its second in the next.
            if (const std::size_t due = on_bus == uploads ? offset - piece : offset; due < bytes) {
                move(due, on_bus);
            }
        }
        Cuda::wait();
    }
    return true;
}

} // namespace phasor::gpu
