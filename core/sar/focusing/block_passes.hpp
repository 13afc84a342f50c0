#pragma once

#include "core/device/overlap.hpp"
#include "core/image/device_raster.hpp"
#include "core/image/host_arrays.hpp"
#include "core/sar/focusing/passes.hpp"

#include <array>

namespace phasor::sar {

/// The three passes over an array that does not fit the device. It stays on the host, or on its disk, and visits the
/// device in blocks of whole columns or of whole rows.
template <class Loops, class Device = typename Loops::Device>
class BlockPasses {
    using Array = Buffer<Complex<float>, Device>;

public:
    BlockPasses(const Plan& plan, StageTimer& timer, Progress& progress)
        : plan_(plan), timer_(timer), progress_(progress), between_{plan.padded.rows, plan.image.columns} {}

    /// Returns the image.
    Buffer<Complex<float>, Cpu> run(const Complex<float>* echoes) {
        auto work = host_buffer<Complex<float>>(between_.size());
        // A single burst's image takes the place of what it is made from.
        const bool is_single = plan_.bursts.size() == 1;
        auto image = host_buffer<Complex<float>>(is_single ? 0 : plan_.image.size());
        for (const BurstPlan& burst : plan_.bursts) {
            columns(plan_.to_doppler, std::exchange(echoes, echoes + plan_.input.size()), plan_.input.rows, work.data(),
                    0, between_.rows);
            timer_.finish("to Doppler");
            rows(work.data());
            timer_.finish("range");
            columns(burst.to_image, work.data(), between_.rows,
                    (is_single ? work : image).data() + plan_.image.index(burst.first_row, 0),
                    burst.first_row - burst.offset, burst.end_row - burst.first_row);
            timer_.finish("to image");
        }
        return std::move(is_single ? work : image);
    }

private:
    /// How many lines of this length make a block. The one in hand needs room for three, and two more are on their way.
    static int lines_in_block(int length) {
        constexpr int blocks = 6;
        constexpr int granule = 16;
        const std::size_t line = length * sizeof(Complex<float>);
        const std::size_t free = free_bytes<Device>();
        require_memory(static_cast<double>(blocks * granule * line), free, "focusing these echoes in blocks");
        return static_cast<int>(greater<std::size_t>(lesser(free / blocks, largest_piece_bytes) / line / granule, 1)) *
               granule;
    }

    /// `work(block, first_line, lines)` turns what `fetch(first_line, lines)` gave into what `store` takes.
    template <class Fetch, class Work, class Store>
    void in_blocks(int lines, int length, Fetch fetch, Work work, Store store) {
        const int step = lines_in_block(length);
        const int count = divide_up(lines, step);
        std::array<Array, pieces_in_flight> blocks;
        const auto on_block = [&](auto action) {
            return [&, action](int index) {
                action(blocks[index % pieces_in_flight], index * step, lesser(step, lines - index * step));
                Device::wait();
            };
        };
        progress_.enter_part(passes_done_++, 3 * static_cast<int>(plan_.bursts.size()));
        overlapped(count, on_block([&](Array& block, int first, int size) { block = fetch(first, size); }),
                   on_block([&](Array& block, int first, int size) {
                       progress_.report(1.0 * first / lines);
                       work(block, first, size);
                   }),
                   on_block([&](Array& block, int first, int size) { store(std::exchange(block, {}), first, size); }));
    }

    void columns(const ColumnPass& pass, const Complex<float>* from, int from_rows, Complex<float>* to, int first_kept,
                 int kept) {
        in_blocks(
            between_.columns, greater(between_.rows, from_rows),
            [&](int first, int width) {
                return uploaded_block<Device>(from + first, between_.columns, {from_rows, width});
            },
            [&](Array& block, int, int width) {
                Array out(Shape{between_.rows, width}.size());
                Loops::columns({&pass, block.data(), {from_rows, width}, out.data(), {between_.rows, width}, width},
                               progress_);
                block = std::move(out);
            },
            [&](const Array& block, int first, int width) {
                download_block<Device>(to + first, between_.columns, block.data() + Shape{first_kept, width}.size(),
                                       {kept, width});
            });
    }

    void rows(Complex<float>* array) {
        const Resident<RowPhases, Device> phases(plan_.rows);
        const Resident<float, Device> window(plan_.range_window);
        const int length = plan_.padded.columns;
        const int used = between_.columns;
        in_blocks(
            between_.rows, length,
            [&](int first, int count) {
                return uploaded_block<Device>(array + between_.index(first, 0), used, {count, used});
            },
            [&](Array& block, int first, int count) {
                Array padded(Shape{count, length}.size());
                copy_block<Device>(padded.data(), length, block.data(), used, {count, used});
                Loops::rows({phases.data() + first, window.data(), plan_.middle_sample, length}, padded.data(),
                            {count, used}, progress_);
                copy_block<Device>(block.data(), used, padded.data(), length, {count, used});
            },
            [&](const Array& block, int first, int count) {
                download_block<Device>(array + between_.index(first, 0), used, block.data(), {count, used});
            });
    }

    const Plan& plan_;
    StageTimer& timer_;
    Progress& progress_;
    Shape between_; ///< of the array between the passes, which needs no padding in range
    int passes_done_ = 0;
};

} // namespace phasor::sar
