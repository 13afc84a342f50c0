#include "core/radio/gridding/cpu/grid_locks.hpp"
#include "core/radio/gridding/cpu/loops.hpp"

namespace phasor::radio {
namespace {

constexpr int group = 16;

/// The taps of `group` pixels, worked out together so that their long chains of arithmetic overlap.
template <class Real>
struct GroupTaps {
    std::array<int, group> rows;
    std::array<int, group> columns;
    std::array<Vector<Real, max_support>, group> across{};
    std::array<Vector<Real, max_support>, group> up{};

    template <class PixelAt>
    GroupTaps(const ResampleJob<Real>& job, PixelAt pixel_at) {
        std::array<Real, group> up_offsets;
        std::array<Real, group> across_offsets;
        const auto locate = [&](int i) {
            const Pixel pixel = pixel_at(i);
            const auto source = job.source(pixel.row, pixel.column);
            rows[i] = source.up.cell;
            columns[i] = source.across.cell;
            up_offsets[i] = source.up.offset;
            across_offsets[i] = source.across.offset;
        };
        PHASOR_VECTOR_LOOP
        for (int i = 0; i < group; ++i) {
            locate(i);
        }
        const Kernel<Real>& kernel = *job.kernel;
        for (int term = 0; term < kernel.terms; ++term) {
            const auto coefficients = load_vector<max_support>(kernel.coefficients[term].data());
            for (int i = 0; i < group; ++i) {
                across[i] = across[i] * across_offsets[i] + coefficients;
                up[i] = up[i] * up_offsets[i] + coefficients;
            }
        }
    }
};

template <class Real>
void resample_group(const ResampleJob<Real>& job, int row, int first_column) {
    const int count = lesser(group, job.to.shape.columns - first_column);
    const GroupTaps<Real> taps(job, [&](int i) { return Pixel{row, first_column + lesser(i, count - 1)}; });
    const std::ptrdiff_t stride = job.from.shape.columns;
    for (int i = 0; i < count; ++i) {
        const Real* line = job.working + job.from.shape.index(taps.rows[i], taps.columns[i]);
        Vector<Real, max_support> even{};
        Vector<Real, max_support> odd{};
        for (int tap = 0; tap < max_support; tap += 2, line += 2 * stride) {
            even += load_vector<max_support>(line) * taps.up[i][tap];
            odd += load_vector<max_support>(line + stride) * taps.up[i][tap + 1];
        }
        job.image[job.to.shape.index(row, first_column + i)] =
            sum_of_lanes<Real, max_support>((even + odd) * taps.across[i]);
    }
}

/// Up a column, pixels mostly keep their columns of the working image, so that their sums stay in registers.
template <class Real>
void unresample_column(const ResampleJob<Real>& job, int first_row, int last_row, int column, const Region& cached,
                       Real* sums) {
    std::array<Vector<Real, max_support>, max_support> lines{};
    Pixel at{-1, -1};
    const auto advance = [&] {
        Real* cells = sums + cached.shape.index(at.row++ - cached.first.row, at.column - cached.first.column);
        store_vector<max_support>(cells, load_vector<max_support>(cells) + lines[0]);
        PHASOR_UNROLL(16)
        for (int tap = 0; tap < max_support; ++tap) {
            lines[tap] = tap + 1 < max_support ? lines[tap + 1] : Vector<Real, max_support>{};
        }
    };
    const auto flush = [&] {
        for (int tap = 0; at.row >= 0 && tap < max_support; ++tap) {
            advance();
        }
    };
    for (int row = first_row; row < last_row; row += group) {
        std::array<Real, group> values{};
        for (int i = 0; i < lesser(group, last_row - row); ++i) {
            values[i] = job.image[job.to.shape.index(row + i, column)];
        }
        if (values == std::array<Real, group>{}) { // as most of a CLEAN model is
            continue;
        }
        const GroupTaps<Real> taps(job, [&](int i) { return Pixel{lesser(row + i, last_row - 1), column}; });
        for (int i = 0; i < group; ++i) {
            if (taps.columns[i] != at.column || taps.rows[i] < at.row || taps.rows[i] > at.row + max_support) {
                flush();
                at = {taps.rows[i], taps.columns[i]};
            }
            while (at.row < taps.rows[i]) {
                advance();
            }
            const auto weighted = taps.across[i] * values[i];
            PHASOR_UNROLL(16)
            for (int tap = 0; tap < max_support; ++tap) {
                lines[tap] += weighted * taps.up[i][tap];
            }
        }
    }
    flush();
}

/// The part of the working image that a block of pixels reaches. The mapping is one to one, so its edges decide.
template <class Real>
Region reach_of(const ResampleJob<Real>& job, Pixel first, Pixel last) {
    Pixel low{job.from.shape.rows, job.from.shape.columns};
    Pixel high;
    for (int row = first.row; row < last.row; ++row) {
        const bool is_edge = row == first.row || row == last.row - 1;
        for (int column = first.column; column < last.column;
             column += is_edge ? 1 : greater(last.column - first.column - 1, 1)) {
            const auto source = job.source(row, column);
            low = {lesser(low.row, source.up.cell), lesser(low.column, source.across.cell)};
            high = {greater(high.row, source.up.cell), greater(high.column, source.across.cell)};
        }
    }
    // With a cell to spare, since vector code may round a position the other way.
    return {{low.row - 1, low.column - 1},
            {high.row - low.row + max_support + 2, high.column - low.column + max_support + 2}};
}

} // namespace

template <class Real>
void CpuLoops::unresample(const ResampleJob<Real>& job) {
    static constexpr Shape block{256, 64};
    const Shape blocks = job.to.shape.in_tiles(block);
    GridLocks locks;
    Cpu::for_each_task(static_cast<int>(blocks.size()), [&](int task) {
        const ResampleJob<Real> local = job;
        const Pixel first{blocks.pixel(task).row * block.rows, blocks.pixel(task).column * block.columns};
        const Pixel last{lesser(first.row + block.rows, job.to.shape.rows),
                         lesser(first.column + block.columns, job.to.shape.columns)};
        const Region cached = reach_of(local, first, last);
        std::vector<Real> sums(cached.shape.size());
        for (int column = first.column; column < last.column; ++column) {
            unresample_column(local, first.row, last.row, column, cached, sums.data());
        }

        std::unique_lock<std::mutex> lock;
        const Pixel corner = cached.first;
        for (int row = greater(corner.row, 0); row < lesser(corner.row + cached.shape.rows, job.from.shape.rows);
             ++row) {
            locks.move_to(row, lock);
            for (int column = greater(corner.column, 0);
                 column < lesser(corner.column + cached.shape.columns, job.from.shape.columns); ++column) {
                local.working[local.from.shape.index(row, column)] +=
                    sums[cached.shape.index(row - corner.row, column - corner.column)];
            }
        }
    });
}

template <class Real>
void CpuLoops::resample(const ResampleJob<Real>& job) {
    Cpu::for_each_task(job.to.shape.rows, [&](int row) {
        const ResampleJob<Real> local = job;
        for (int column = 0; column < local.to.shape.columns; column += group) {
            resample_group(local, row, column);
        }
    });
}

template void CpuLoops::resample(const ResampleJob<float>&);
template void CpuLoops::resample(const ResampleJob<double>&);

template void CpuLoops::unresample(const ResampleJob<float>&);
template void CpuLoops::unresample(const ResampleJob<double>&);

} // namespace phasor::radio
