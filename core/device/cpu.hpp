#pragma once

// The CPU as a device, with the buffers, memory limits, transforms and ranks that any device needs.

#include "core/base/shape.hpp"
#include "core/device/fft_direction.hpp"
#include "core/device/parallel.hpp"
#include "core/device/vectorised.hpp"

#include <array>
#include <cstring>
#include <string>
#include <vector>

namespace phasor {

/// The CPU as a device: memory, and the loops over an array. gpu::Cuda has the same members, so that code written
/// against them serves both.
struct Cpu {
    static constexpr const char* name = "cpu";
    static constexpr bool reads_host_memory = true;
    static constexpr int reduction_run = 4096;

    static std::string description();
    static bool has_failed() { return false; }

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
    /// From the host, for the loops that this thread starts later. `from` may be reused on return.
    static void send(void* to, const void* from, std::size_t bytes) { copy(to, from, bytes); }

    /// Gives the whole pages in a range back to the system. What they held is lost.
    static void discard(void* memory, std::size_t bytes);

    /// Waits for the loops started so far.
    static void wait() {}

    /// Forward transforms, in place, of `count` consecutive arrays.
    template <class Real>
    static void fft(Complex<Real>* arrays, Shape shape, int count);

    /// In place, at any length.
    static void transform_rows(Complex<float>* array, Shape shape, FftDirection direction);
    static void transform_columns(Complex<float>* array, Shape shape, FftDirection direction);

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
    static Total reduce(Shape shape, Body body, int work_per_element = 1) {
        const int step = rows_per_task({shape.rows, shape.columns * divide_up(work_per_element, 8)});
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

    /// Calls `body(index, emit)` for every index, and returns how many values it gave to `emit`. They land in `out`,
    /// in any order. An index emits two at most. The body may share memory with other indices, through atomics.
    template <class T, class Body>
    static std::size_t gather(std::size_t count, T* out, Body body) {
        std::size_t total = 0;
        parallel_ranges(count, 1 << 13, [&](std::size_t first, std::size_t last) {
            const Body local = body;
            std::array<T, 512> held;
            std::size_t used = 0;
            const auto flush = [&] {
                copy(out + atomic_add(total, used), held.data(), used * sizeof(T));
                used = 0;
            };
            for (std::size_t index = first; index < last; ++index) {
                local(index, [&](T value, bool wanted = true) { // no branch to mispredict
                    held[used] = value;
                    used += wanted ? 1 : 0;
                    if (used == held.size()) {
                        flush();
                    }
                });
            }
            flush();
        });
        return total;
    }

    /// As `gather`, for a body that emits nothing.
    template <class Body>
    static void for_each_index(std::size_t count, Body body) {
        parallel_ranges(count, 1 << 13, [&](std::size_t first, std::size_t last) {
            const Body local = body;
            for (std::size_t index = first; index < last; ++index) {
                local(index);
            }
        });
    }

    /// The threads that work on one tile. Each loop ends before the next begins.
    template <int lane_count>
    struct Team {
        static constexpr int lanes = lane_count;
        static constexpr int wide_lanes = lanes;
        static constexpr int pitch = 1;

        template <class Body>
        void for_each(Shape shape, Body body) const {
            for (int row = 0; row < shape.rows; ++row) {
#pragma GCC ivdep
                for (int column = 0; column < shape.columns; ++column) {
                    body(row, column);
                }
            }
        }

        /// Fills `out` with `convert` of the elements that start at `start_of(row)`.
        template <class Start, class Convert>
        void copy_rows(Shape shape, float* out, Start start_of, Convert convert) const {
            for_each(shape, [=](int row, int column) {
                (out + shape.index(row, 0))[column] = convert(start_of(row)[column]);
            });
        }

        /// `body(row, column)` does `lanes` columns at once, and so may run past the end of a row.
        template <class Body>
        void for_each_group(Shape shape, Body body) const {
            for (int row = 0; row < shape.rows; ++row) {
                for (int column = 0; column < shape.columns; column += lanes) {
                    body(row, column);
                }
            }
        }

        /// The same for `wide_lanes` columns that are `pitch` apart. A GPU thread then shares its loops among several.
        template <class Body>
        void for_each_wide_group(Shape shape, Body body) const {
            for_each_group(shape, body);
        }
    };

    static std::size_t most_scratch_floats() { return 1 << 24; }

    /// Calls `body(team, tile, scratch)` for each of a grid of tiles, with scratch memory close at hand.
    template <class Body>
    static void for_each_tile(Shape tiles, std::size_t scratch_floats, const Body& body) {
        parallel_ranges(tiles.size(), 1, [&](std::size_t first, std::size_t last) {
            std::vector<float> scratch(scratch_floats);
            vectorised([&](auto bytes) {
                const Body local = body;
                for (std::size_t tile = first; tile < last; ++tile) {
                    local(Team<bytes.value / 2>{}, tiles.pixel(tile), scratch.data());
                }
            });
        });
    }

private:
    static int rows_per_task(Shape shape) { return divide_up(1 << 14, greater(shape.columns, 1)); }
};

} // namespace phasor
