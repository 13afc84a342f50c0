#include "gpu/radio/loops.cuh"

#include <cub/device/device_radix_sort.cuh>

#include <bit>

namespace phasor::gpu {

radio::SortOrder<Cuda> RadioLoops::sort(Buffer<unsigned, Cuda> keys, int bins) {
    using Numbers = Buffer<unsigned, Cuda>;
    const auto count = static_cast<int>(keys.size());
    Numbers order(count);
    Cuda::for_each({1, count}, [out = order.data()] __device__(int, int index) { out[index] = index; });

    Numbers other_keys(count);
    Numbers other_order(count);
    cub::DoubleBuffer key_pair(keys.data(), other_keys.data());
    cub::DoubleBuffer order_pair(order.data(), other_order.data());
    const auto bits = static_cast<int>(std::bit_width<unsigned>(bins));
    std::size_t scratch_bytes = 0;
    const auto radix_sort = [&](void* scratch) {
        check(cub::DeviceRadixSort::SortPairs(scratch, scratch_bytes, key_pair, order_pair, count, 0, bits,
                                              cudaStreamPerThread));
    };
    radix_sort(nullptr);
    radix_sort(Buffer<std::byte, Cuda>(scratch_bytes).data());

    radio::SortOrder<Cuda> sorted{std::move(order_pair.selector == 0 ? order : other_order), Numbers(bins + 1),
                                  std::move(key_pair.selector == 0 ? keys : other_keys)};
    Cuda::for_each({1, bins + 1},
                   [starts = sorted.starts.data(), key = sorted.keys.data(), count] __device__(int, int bin) {
                       int low = 0;
                       for (int high = count; low < high;) {
                           const int middle = low + (high - low) / 2;
                           if (key[middle] < bin) {
                               low = middle + 1;
                           } else {
                               high = middle;
                           }
                       }
                       starts[bin] = low;
                   });
    return sorted;
}

} // namespace phasor::gpu
