#pragma once

#include "core/base/parallel.hpp"
#include "core/base/shape.hpp"
#include "core/base/vectorised.hpp"

#include <cstring>
#include <string>
#include <vector>

namespace phasor {

/// The CPU as a device: memory, and the loops over an array. gpu::Cuda has the same members, so that code written
/// against them serves both.
struct Cpu {
    static constexpr const char* name = "cpu";
    static constexpr bool reads_host_memory = true;

    static std::string description();

    static void* allocate(std::size_t bytes);
    static void release(void* memory, std::size_t bytes);
    static std::size_t available_bytes();
    static void clear(void* memory, std::size_t bytes);
    /// In any direction between host and device; complete on return.
    static void copy(void* to, const void* from, std::size_t bytes) {
        if (bytes > 0) {
            std::memcpy(to, from, bytes);
        }
    }
    /// Waits for the loops started so far.
    static void wait() {}

    /// Forward transforms, in place, of `count` consecutive arrays.
    template <class Real>
    static void fft(Complex<Real>* arrays, Shape shape, int count);

    /// Calls `body(row, column)` for every element, in any order.
    template <class Body>
    static void for_each(Shape shape, Body body) {
        parallel_ranges(shape.rows, rows_per_task(shape), [&](std::size_t first, std::size_t last) {
            vectorised([&](auto) {
                const Body local = body; // stores cannot alias a copy, so its fields stay in registers
                const int columns = shape.columns;
                for (auto row = static_cast<int>(first); row < static_cast<int>(last); ++row) {
#pragma GCC ivdep
                    for (int column = 0; column < columns; ++column) {
                        local(row, column);
                    }
                }
            });
        });
    }

    /// Calls `body(index)` for each of `count` pieces of work that are long enough to be worth a thread each.
    template <class Body>
    static void for_each_task(int count, Body body) {
        parallel_for(count, [&](std::size_t index) { vectorised([&](auto) { body(static_cast<int>(index)); }); });
    }

    /// Calls `body(total, row, column)` for every element, and joins the partial totals with `Total::merge`.
    template <class Total, class Body>
    static Total reduce(Shape shape, Body body) {
        const int step = rows_per_task(shape);
        std::vector<Total> parts(divide_up(shape.rows, step));
        parallel_for(parts.size(), [&](std::size_t part) {
            vectorised([&](auto) {
                const Body local = body;
                const Shape extent = shape;
                Total total;
                const int first = static_cast<int>(part) * step;
                for (int row = first; row < lesser(first + step, extent.rows); ++row) {
#pragma GCC ivdep
                    for (int column = 0; column < extent.columns; ++column) {
                        local(total, row, column);
                    }
                }
                parts[part] = total;
            });
        });
        Total total;
        for (const Total& part : parts) {
            total.merge(part);
        }
        return total;
    }

private:
    static int rows_per_task(Shape shape) { return divide_up(1 << 14, greater(shape.columns, 1)); }
};

} // namespace phasor
