#include "core/device/radix_sort.hpp"

#include <array>
#include <bit>
#include <cstdint>
#include <numeric>

namespace phasor {

void radix_sort(std::vector<float>& values) {
    constexpr unsigned digit_bits = 11;
    std::vector<float> other(values.size());
    for (unsigned shift = 0; shift < 32; shift += digit_bits) {
        const auto digit = [shift](float value) {
            const auto bits = std::bit_cast<std::uint32_t>(value);
            const std::uint32_t ordered = bits ^ ((0U - (bits >> 31U)) | 0x80000000U);
            return (ordered >> shift) % (1U << digit_bits);
        };
        std::array<std::uint32_t, 1U << digit_bits> starts{};
        for (const float value : values) {
            ++starts[digit(value)];
        }
        std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
        for (const float value : values) {
            other[starts[digit(value)]++] = value;
        }
        values.swap(other);
    }
}

} // namespace phasor
