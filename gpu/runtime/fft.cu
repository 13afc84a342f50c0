#include "core/base/error.hpp"
#include "gpu/runtime/cuda.cuh"
#include "gpu/runtime/fft.cuh"

#include <cufft.h>

#include <algorithm>
#include <list>

namespace phasor::gpu {
namespace {

void check_fft(cufftResult status) {
    if (status == CUFFT_ALLOC_FAILED) {
        throw OutOfMemory("GPU: out of memory");
    }
    if (status != CUFFT_SUCCESS) {
        throw Error("GPU: cuFFT error " + std::to_string(status));
    }
}

struct FftSize {
    Shape shape; ///< of one transform, which has one dimension if this has one row
    int count;
    cufftType type;
    int stride = 1; ///< between elements; with more than 1, the transforms lie side by side

    bool operator==(const FftSize&) const = default;
};

/// Its scratch memory comes from the pool at each use, so a cached plan holds next to none.
class FftPlan {
public:
    explicit FftPlan(const FftSize& size) : size_(size) {
        check_fft(cufftCreate(&handle_));
        long long lengths[] = {size.shape.rows, size.shape.columns};
        const int rank = size.shape.rows > 1 ? 2 : 1;
        long long* used = lengths + 2 - rank;
        const long long distance = size.stride > 1 ? 1 : size.shape.size();
        try {
            check_fft(cufftSetAutoAllocation(handle_, 0));
            check_fft(cufftMakePlanMany64(handle_, rank, used, used, size.stride, distance, used, size.stride, distance,
                                          size.type, size.count, &scratch_bytes_));
            check_fft(cufftSetStream(handle_, cudaStreamPerThread));
        } catch (const Error&) {
            cufftDestroy(handle_);
            throw;
        }
    }
    FftPlan(const FftPlan&) = delete;
    ~FftPlan() { cufftDestroy(handle_); }

    const FftSize& size() const { return size_; }

    void run(void* data, FftDirection direction) const {
        Buffer<std::byte, Cuda> scratch(scratch_bytes_);
        check_fft(cufftSetWorkArea(handle_, scratch.data()));
        if (size_.type == CUFFT_C2C) {
            check_fft(cufftExecC2C(handle_, static_cast<cufftComplex*>(data), static_cast<cufftComplex*>(data),
                                   static_cast<int>(direction)));
        } else {
            check_fft(cufftExecZ2Z(handle_, static_cast<cufftDoubleComplex*>(data),
                                   static_cast<cufftDoubleComplex*>(data), static_cast<int>(direction)));
        }
    }

private:
    FftSize size_;
    cufftHandle handle_ = 0;
    std::size_t scratch_bytes_ = 0;
};

/// Long transforms take as much scratch memory as their data, so a large array is done in parts.
int cells_per_batch(Shape shape) {
    return static_cast<int>(clamped<std::size_t>(shape.size() / 8, 1 << 22, 1 << 25));
}

const FftPlan& cached_plan(const FftSize& size) {
    constexpr std::size_t most_plans = 64;
    thread_local std::list<FftPlan> plans; // the most recently used first
    if (const auto found = std::ranges::find(plans, size, &FftPlan::size); found != plans.end()) {
        plans.splice(plans.begin(), plans, found);
    } else {
        plans.emplace_front(size);
    }
    if (plans.size() > most_plans) {
        plans.pop_back();
    }
    return plans.front();
}

} // namespace

template <class Real>
void Cuda::fft(Complex<Real>* arrays, Shape shape, int count) {
    // Batches of a few fixed sizes keep the plans few and the scratch memory small.
    constexpr std::size_t most_batched_cells = 1 << 23;
    while (count > 0) {
        const int batch = count >= 8 && 8 * shape.size() <= most_batched_cells ? 8 : 1;
        cached_plan({shape, batch, std::is_same_v<Real, float> ? CUFFT_C2C : CUFFT_Z2Z})
            .run(arrays, FftDirection::forward);
        arrays += batch * shape.size();
        count -= batch;
    }
}

void Cuda::transform_rows(Complex<float>* array, Shape shape, FftDirection direction) {
    const int batch = divide_up(cells_per_batch(shape), shape.columns);
    for (int first = 0; first < shape.rows; first += batch) {
        Complex<float>* rows = array + shape.index(first, 0);
        cached_plan({{1, shape.columns}, lesser(batch, shape.rows - first), CUFFT_C2C}).run(rows, direction);
    }
}

void transform_columns(Complex<float>* array, Shape shape, int columns, FftDirection direction) {
    const int batch = divide_up(cells_per_batch(shape), shape.rows * 64) * 64;
    for (int first = 0; first < columns; first += batch) {
        cached_plan({{1, shape.rows}, lesser(batch, columns - first), CUFFT_C2C, shape.columns})
            .run(array + first, direction);
    }
}

void Cuda::transform_columns(Complex<float>* array, Shape shape, FftDirection direction) {
    gpu::transform_columns(array, shape, shape.columns, direction);
}

template void Cuda::fft(Complex<float>*, Shape, int);
template void Cuda::fft(Complex<double>*, Shape, int);

} // namespace phasor::gpu
