#include "core/base/error.hpp"
#include "gpu/runtime/cuda.cuh"

#include <cufft.h>

#include <algorithm>
#include <list>

namespace phasor::gpu {
namespace {

void check_fft(cufftResult status) {
    if (status != CUFFT_SUCCESS) {
        throw Error(status == CUFFT_ALLOC_FAILED ? "GPU: out of memory" : "GPU: cuFFT error " + std::to_string(status));
    }
}

struct FftSize {
    Shape shape;
    int count;
    cufftType type;

    bool operator==(const FftSize&) const = default;
};

/// Its scratch memory comes from the pool at each use, so a cached plan holds next to none.
class FftPlan {
public:
    explicit FftPlan(const FftSize& size) : size_(size) {
        check_fft(cufftCreate(&handle_));
        long long lengths[] = {size.shape.rows, size.shape.columns};
        try {
            check_fft(cufftSetAutoAllocation(handle_, 0));
            check_fft(cufftMakePlanMany64(handle_, 2, lengths, nullptr, 1, 0, nullptr, 1, 0, size.type, size.count,
                                          &scratch_bytes_));
            check_fft(cufftSetStream(handle_, cudaStreamPerThread));
        } catch (const Error&) {
            cufftDestroy(handle_);
            throw;
        }
    }
    FftPlan(const FftPlan&) = delete;
    ~FftPlan() { cufftDestroy(handle_); }

    const FftSize& size() const { return size_; }

    void run(void* arrays) const {
        Buffer<std::byte, Cuda> scratch(scratch_bytes_);
        check_fft(cufftSetWorkArea(handle_, scratch.data()));
        if (size_.type == CUFFT_C2C) {
            auto* data = static_cast<cufftComplex*>(arrays);
            check_fft(cufftExecC2C(handle_, data, data, CUFFT_FORWARD));
        } else {
            auto* data = static_cast<cufftDoubleComplex*>(arrays);
            check_fft(cufftExecZ2Z(handle_, data, data, CUFFT_FORWARD));
        }
    }

private:
    FftSize size_;
    cufftHandle handle_ = 0;
    std::size_t scratch_bytes_ = 0;
};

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
        cached_plan({shape, batch, std::is_same_v<Real, float> ? CUFFT_C2C : CUFFT_Z2Z}).run(arrays);
        arrays += batch * shape.size();
        count -= batch;
    }
}

template void Cuda::fft(Complex<float>*, Shape, int);
template void Cuda::fft(Complex<double>*, Shape, int);

} // namespace phasor::gpu
