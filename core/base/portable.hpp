#pragma once

// Arithmetic that compiles for both the CPU and the GPU.

#include <atomic>
#include <bit>
#include <cmath>
#include <limits>
#include <numbers>
#include <type_traits>

#ifdef __CUDACC__
#define PHASOR_PORTABLE __host__ __device__
#define PHASOR_INLINED __host__ __device__ __forceinline__
#define PHASOR_VECTOR_REDUCTION(clauses)
#define PHASOR_VECTOR_LOOP
#define PHASOR_ROLLED_ON_CPU
#else
#define PHASOR_PORTABLE
#define PHASOR_INLINED inline
/// Marks a loop whose sums and extremes, named in OpenMP's way, may be taken in any order.
#define PHASOR_VECTOR_REDUCTION(clauses) PHASOR_PRAGMA(omp simd clauses)
/// Marks a short loop with independent iterations, which GCC would otherwise unroll instead of vectorising.
#define PHASOR_VECTOR_LOOP _Pragma("omp simd")
/// The same for a loop that reduces.
#define PHASOR_ROLLED_ON_CPU _Pragma("GCC unroll 1")
#endif

#define PHASOR_PRAGMA(text) _Pragma(#text)
#ifdef __CUDA_ARCH__
#define PHASOR_UNROLL(times) PHASOR_PRAGMA(unroll times)
#elif defined(__CUDACC__)
#define PHASOR_UNROLL(times)
#else
#define PHASOR_UNROLL(times) PHASOR_PRAGMA(GCC unroll times)
#endif

namespace phasor {

inline constexpr double pi = std::numbers::pi;
inline constexpr float no_value = std::numeric_limits<float>::quiet_NaN();

/// Laid out like std::complex, whose multiplication is neither portable nor vectorised.
template <class Real>
struct alignas(2 * sizeof(Real)) Complex {
    Real re;
    Real im;

    PHASOR_PORTABLE friend Complex operator*(Complex a, Complex b) {
        return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
    }
    PHASOR_PORTABLE friend Complex operator*(Complex a, Real b) { return {a.re * b, a.im * b}; }
    PHASOR_PORTABLE Complex& operator+=(Complex other) {
        re += other.re;
        im += other.im;
        return *this;
    }
    /// Four multiply-adds, where `+= a * b` would take six operations.
    PHASOR_PORTABLE void add_product(Complex a, Complex b) {
        re = re + a.re * b.re - a.im * b.im;
        im = im + a.re * b.im + a.im * b.re;
    }
    [[nodiscard]] PHASOR_PORTABLE Real norm() const { return re * re + im * im; }
    [[nodiscard]] PHASOR_PORTABLE Complex conjugate() const { return {re, -im}; }
    [[nodiscard]] PHASOR_PORTABLE bool is_zero() const { return re == 0 && im == 0; }
};

// By value, unlike the standard's, so that loops over them vectorise.
template <class T>
PHASOR_PORTABLE constexpr T lesser(T a, T b) {
    return b < a ? b : a;
}

template <class T>
PHASOR_PORTABLE constexpr T greater(T a, T b) {
    return a < b ? b : a;
}

template <class T>
PHASOR_PORTABLE constexpr T clamped(T value, T low, T high) {
    return lesser(greater(value, low), high);
}

template <class T>
PHASOR_PORTABLE constexpr T divide_up(T count, T group) {
    return (count + group - 1) / group;
}

/// An index in [-period, period) as a position in a periodic array.
PHASOR_PORTABLE constexpr int wrapped(int index, int period) {
    return index < 0 ? index + period : index;
}

/// 1 - x/(n (n+1)) (1 - x/((n+2) (n+3)) (...)): the cosine's series for n = 1, and sinc's for n = 2.
template <int first, int last, class Real>
PHASOR_PORTABLE constexpr Real alternating_series(Real square) {
    if constexpr (first > last) {
        return 1;
    } else {
        constexpr Real ratio = Real{1} / (first * (first + 1));
        return 1 - square * ratio * alternating_series<first + 2, last>(square);
    }
}

/// exp(2 pi i turns). Whole turns are removed in double, so that a float result stays accurate.
template <class Real>
PHASOR_PORTABLE inline Complex<Real> unit_phasor(double turns) {
    Complex<Real> result;
#ifdef __CUDA_ARCH__
    const auto half_turns = static_cast<Real>(2 * (turns - rint(turns)));
    sincospi(half_turns, &result.im, &result.re);
#else
    // The half angle needs no quadrant logic, which would keep the caller's loop from vectorising.
    constexpr int order = std::is_same_v<Real, float> ? 11 : 19;
    const auto half = static_cast<Real>(pi * (turns - std::rint(turns)));
    const Real cosine = alternating_series<1, order>(half * half);
    const Real sine = half * alternating_series<2, order + 1>(half * half);
    result = {(cosine - sine) * (cosine + sine), 2 * sine * cosine};
#endif
    return result;
}

/// As `unit_phasor<float>`. A GPU takes a third of the time, and errs by up to 1e-6.
PHASOR_PORTABLE inline Complex<float> quick_phasor(double turns) {
#ifdef __CUDA_ARCH__
    // Conversions are slow there, so the additions round, and the fraction's bits are moved as they lie.
    const double fraction = turns - ((turns + 0x1.8p52) - 0x1.8p52);
    const unsigned bits = __double2loint(fraction + (0x1.8p29 + 0.5));
    const float angle = __uint_as_float((bits & 0x7fffffU) | 0x3f800000U) - 1.5F;
    Complex<float> result;
    __sincosf(angle * static_cast<float>(2 * pi), &result.im, &result.re);
    return result;
#else
    return unit_phasor<float>(turns);
#endif
}

/// To 1e-7, for a positive number. Unlike the standard's, it vectorises.
PHASOR_PORTABLE inline float logarithm(float value) {
    constexpr int root_half = 0x3f3504f3;
    const int exponent = (std::bit_cast<int>(value) - root_half) >> 23;
    const auto near_one = std::bit_cast<float>(std::bit_cast<int>(value) - exponent * (1 << 23));
    const float x = (near_one - 1) / (near_one + 1);
    return static_cast<float>(exponent) * std::numbers::ln2_v<float> +
           x * (2 + x * x * (2.0F / 3 + x * x * (0.4F + x * x * (2.0F / 7))));
}

/// Adds to a number that other threads add to as well, and returns what it held.
template <class T>
PHASOR_PORTABLE inline T atomic_add(T& total, T amount) {
#ifdef __CUDA_ARCH__
    return atomicAdd(&total, amount);
#else
    return std::atomic_ref(total).fetch_add(amount, std::memory_order_relaxed);
#endif
}

/// Lowers a number that other threads lower as well.
template <class T>
PHASOR_PORTABLE inline void atomic_lower(T& least, T value) {
#ifdef __CUDA_ARCH__
    if (value < *const_cast<volatile T*>(&least)) {
        atomicMin(&least, value);
    }
#else
    const std::atomic_ref shared(least);
    T seen = shared.load(std::memory_order_relaxed);
    while (value < seen && !shared.compare_exchange_weak(seen, value, std::memory_order_relaxed)) {
    }
#endif
}

/// Reads a number, whole, that another thread may be writing.
template <class T>
PHASOR_PORTABLE inline T atomic_read(T& shared) {
#ifdef __CUDA_ARCH__
    return *const_cast<volatile T*>(&shared);
#else
    return std::atomic_ref(shared).load(std::memory_order_relaxed);
#endif
}

template <class T>
PHASOR_PORTABLE inline void atomic_write(T& shared, T value) {
#ifdef __CUDA_ARCH__
    *const_cast<volatile T*>(&shared) = value;
#else
    std::atomic_ref(shared).store(value, std::memory_order_relaxed);
#endif
}

template <class T, int lanes>
struct Lanes {
    T values[lanes]; // NOLINT(modernize-avoid-c-arrays): the GPU cannot index the standard's

    PHASOR_PORTABLE T& operator[](int lane) { return values[lane]; }
    PHASOR_PORTABLE const T& operator[](int lane) const { return values[lane]; }
};

/// Calls `body(lane)` for a few lanes: one vector operation on the CPU.
template <int lanes, class Body>
PHASOR_PORTABLE inline void for_lanes(Body body) {
    PHASOR_VECTOR_LOOP
    for (int lane = 0; lane < lanes; ++lane) {
        body(lane);
    }
}

/// A total for a device's `reduce`.
struct Count {
    std::size_t value = 0;

    PHASOR_PORTABLE void merge(Count other) { value += other.value; }
};

} // namespace phasor
