#include "core/device/cpu.hpp"

#include "core/device/fft.hpp"
#include "core/device/memory.hpp"
#include "core/device/system_memory.hpp"

#include <fmt/format.h>
#include <malloc.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <mutex>
#include <new>

namespace phasor {
namespace {

constexpr std::size_t cache_line = 64;
constexpr std::size_t huge_page = 2 << 20;

std::size_t rounded_up(std::size_t bytes, std::size_t unit) {
    return divide_up(std::max<std::size_t>(bytes, 1), unit) * unit;
}

/// The rest is for the program itself.
std::size_t arrays_quota() {
    const std::size_t quota = process_memory_quota();
    return quota - std::min(quota / 8 * 7, std::max<std::size_t>(quota / 4, 96 << 20));
}

/// The heap keeps its pages between runs, unless memory is tight: with many threads, unmapping and faulting take turns
/// on one lock.
void tune_heap(bool is_tight) {
    mallopt(M_MMAP_THRESHOLD, (is_tight ? 1 : 32) << 20);
    mallopt(M_TRIM_THRESHOLD, (is_tight ? 4 : 256) << 20);
    mallopt(M_TOP_PAD, (is_tight ? 1 : 4) << 20);
}

/// Keeps large blocks between runs, because faulting a grid's pages in again takes as long as transforming it.
/// It holds little more than was once in use.
class BlockPool {
public:
    BlockPool() { tune_heap(false); }
    BlockPool(const BlockPool&) = delete;
    BlockPool& operator=(const BlockPool&) = delete;
    ~BlockPool() { trim(0); }

    void* take(std::size_t bytes) {
        const std::scoped_lock lock(mutex_);
        void* memory = nullptr;
        if (const auto block = std::ranges::find(idle_, bytes, &Block::bytes); block != idle_.end()) {
            memory = block->memory;
            idle_bytes_ -= bytes;
            idle_.erase(block);
        } else {
            const MemoryLimit limit = MemoryLimit::current();
            const std::size_t allowed = std::min(arrays_quota(), limit.is_for_host ? limit.bytes : SIZE_MAX);
            tune_heap(allowed < std::size_t{4} << 30U);
            const std::size_t most = std::min(most_used_ + most_used_ / 4, allowed);
            trim(std::max(most, used_ + bytes) - used_ - bytes);
            memory = std::aligned_alloc(huge_page, bytes);
            if (memory == nullptr) {
                throw std::bad_alloc();
            }
            madvise(memory, bytes, MADV_HUGEPAGE);
        }
        used_ += bytes;
        most_used_ = std::max(most_used_, used_);
        return memory;
    }

    void give_back(void* memory, std::size_t bytes) {
        const std::scoped_lock lock(mutex_);
        idle_.push_back({memory, bytes});
        idle_bytes_ += bytes;
        used_ -= bytes;
    }

    std::size_t idle_bytes() {
        const std::scoped_lock lock(mutex_);
        return idle_bytes_;
    }

private:
    struct Block {
        void* memory;
        std::size_t bytes;
    };

    void trim(std::size_t bytes_to_keep) {
        while (idle_bytes_ > bytes_to_keep) {
            std::free(idle_.front().memory);
            idle_bytes_ -= idle_.front().bytes;
            idle_.erase(idle_.begin());
        }
    }

    std::mutex mutex_;
    std::vector<Block> idle_; ///< oldest first
    std::size_t idle_bytes_ = 0;
    std::size_t used_ = 0;
    std::size_t most_used_ = 0;
};

BlockPool pool;

} // namespace

std::string Cpu::description() {
    return fmt::format("CPU, {} threads", thread_count());
}

void* Cpu::allocate(std::size_t bytes) {
    return bytes < huge_page / 2 ? ::operator new(bytes, std::align_val_t{cache_line})
                                 : pool.take(rounded_up(bytes, huge_page));
}

void Cpu::release(void* memory, std::size_t bytes) {
    if (bytes < huge_page / 2) {
        ::operator delete(memory, std::align_val_t{cache_line});
    } else {
        pool.give_back(memory, rounded_up(bytes, huge_page));
    }
}

std::size_t Cpu::available_bytes() {
    const std::size_t allowed = arrays_quota();
    return std::min(unused_system_memory() + pool.idle_bytes(), allowed - std::min(allowed, memory_meter<Cpu>.used()));
}

void Cpu::discard(void* memory, std::size_t bytes) {
    if (std::align(huge_page, huge_page, memory, bytes) != nullptr) {
        madvise(memory, bytes / huge_page * huge_page, MADV_DONTNEED);
    }
}

void Cpu::clear(void* memory, std::size_t bytes) {
    parallel_ranges(bytes, huge_page, [&](std::size_t first, std::size_t last) {
        std::memset(static_cast<std::byte*>(memory) + first, 0, last - first);
    });
}

template <class Real>
void Cpu::fft(Complex<Real>* arrays, Shape shape, int count) {
    const LineFft<Real> along_rows(shape.columns);
    parallel_ranges(static_cast<std::size_t>(shape.rows) * count, 16, [&](std::size_t first, std::size_t last) {
        for (std::size_t row = first; row < last; ++row) {
            along_rows(arrays + row * shape.columns);
        }
    });
    const int strips = divide_up(shape.columns, ColumnStrip<Real>::width);
    parallel_ranges(static_cast<std::size_t>(strips) * count, 1, [&](std::size_t first, std::size_t last) {
        ColumnStrip<Real> strip(shape.rows);
        const LineFft<Real> along_columns(shape.rows);
        for (std::size_t task = first; task < last; ++task) {
            Complex<Real>* corner = arrays + task / strips * shape.size() + task % strips * strip.width;
            strip.load(corner, shape);
            strip.transform(along_columns);
            strip.store(corner, shape);
        }
    });
}

void Cpu::transform_rows(Complex<float>* array, Shape shape, FftDirection direction) {
    const LineFft<float> transform(shape.columns, direction);
    parallel_ranges(shape.rows, rows_per_task(shape), [&](std::size_t first, std::size_t last) {
        Buffer<Complex<float>, Cpu> aligned(shape.columns);
        for (std::size_t row = first; row < last; ++row) {
            copy(aligned.data(), array + row * shape.columns, aligned.bytes());
            transform(aligned.data());
            copy(array + row * shape.columns, aligned.data(), aligned.bytes());
        }
    });
}

void Cpu::transform_columns(Complex<float>* array, Shape shape, FftDirection direction) {
    constexpr int width = ColumnStrip<float>::width;
    const LineFft<float> transform(shape.rows, direction);
    parallel_ranges(divide_up(shape.columns, width), 1, [&](std::size_t first, std::size_t last) {
        ColumnStrip<float> strip(shape.rows);
        for (auto start = static_cast<int>(first) * width; start < static_cast<int>(last) * width; start += width) {
            const int count = lesser(width, shape.columns - start);
            strip.load(array + start, shape, count);
            for (int column = 0; column < count; ++column) {
                transform(strip.column(column));
            }
            strip.store(array + start, shape, count);
        }
    });
}

template void Cpu::fft(Complex<float>*, Shape, int);
template void Cpu::fft(Complex<double>*, Shape, int);

} // namespace phasor
