#pragma once

// Compiles a loop once for each instruction set, and picks one at run time. Unlike target_clones, this works for
// lambdas and templates, and tells the loop its register width.

#include <type_traits>

namespace phasor {

template <int bytes>
using RegisterBytes = std::integral_constant<int, bytes>;

template <class T, int lanes>
struct VectorOf {
    using Type [[gnu::vector_size(lanes * sizeof(T))]] = T;
    using Unaligned [[gnu::vector_size(lanes * sizeof(T)), gnu::aligned(alignof(T)), gnu::may_alias]] = T;
};

template <class T, int lanes>
using Vector = typename VectorOf<T, lanes>::Type;

template <int lanes, class T>
Vector<T, lanes> load_vector(const T* from) {
    return *reinterpret_cast<const typename VectorOf<T, lanes>::Unaligned*>(from);
}

template <int lanes, class T>
void store_vector(T* to, Vector<T, lanes> value) {
    *reinterpret_cast<typename VectorOf<T, lanes>::Unaligned*>(to) = value;
}

/// Adds its halves until `kept` lanes are left.
template <class T, int lanes, int kept>
Vector<T, kept> folded(Vector<T, lanes> vector) {
    if constexpr (lanes == kept) {
        return vector;
    } else {
        const auto* numbers = reinterpret_cast<const T*>(&vector);
        return folded<T, lanes / 2, kept>(load_vector<lanes / 2>(numbers) +
                                          load_vector<lanes / 2>(numbers + lanes / 2));
    }
}

template <class T, int lanes>
T sum_of_lanes(Vector<T, lanes> vector) {
    const auto pair = folded<T, lanes, 2>(vector);
    return pair[0] + pair[1];
}

/// 64, 32 or 16: the widest registers that the CPU has and that PHASOR_VECTOR_BITS allows.
int vector_register_bytes();

namespace detail {

#ifdef __x86_64__
template <class Loop>
[[gnu::target("avx512f,avx512dq,avx512vl,avx512bw,fma,bmi2"), gnu::flatten]] void run_avx512(const Loop& loop) {
    loop(RegisterBytes<64>{});
}

template <class Loop>
[[gnu::target("avx2,fma,bmi2"), gnu::flatten]] void run_avx2(const Loop& loop) {
    loop(RegisterBytes<32>{});
}
#endif

} // namespace detail

/// Calls `loop(RegisterBytes<n>{})`, with all that it calls inlined and compiled for n-byte registers.
template <class Loop>
void vectorised(const Loop& loop) {
#ifdef __x86_64__
    if (vector_register_bytes() == 64) {
        detail::run_avx512(loop);
        return;
    }
    if (vector_register_bytes() == 32) {
        detail::run_avx2(loop);
        return;
    }
#endif
    loop(RegisterBytes<16>{});
}

} // namespace phasor
