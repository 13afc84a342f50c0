#include "core/radio/cpu_loops.hpp"

namespace phasor::radio {
namespace {

constexpr int group = 16;

/// Interpolates `group` neighbouring pixels of one row, so that their long chains of arithmetic overlap.
template <class Real>
void resample_group(const ResampleJob<Real>& job, int row, int first_column) {
    const int count = lesser(group, job.to.shape.columns - first_column);
    std::array<int, group> rows;
    std::array<int, group> columns;
    std::array<Real, group> up;
    std::array<Real, group> across;
    const auto locate = [&](int i) {
        const auto source = job.source(row, first_column + lesser(i, count - 1));
        rows[i] = source.up.cell;
        columns[i] = source.across.cell;
        up[i] = source.up.offset;
        across[i] = source.across.offset;
    };
    PHASOR_VECTOR_LOOP
    for (int i = 0; i < group; ++i) {
        locate(i);
    }

    const Kernel<Real>& kernel = *job.kernel;
    std::array<Vector<Real, max_support>, group> across_taps{};
    std::array<Vector<Real, max_support>, group> up_taps{};
    for (int term = 0; term < kernel.terms; ++term) {
        const auto coefficients = load_vector<max_support>(kernel.coefficients[term].data());
        for (int i = 0; i < group; ++i) {
            across_taps[i] = across_taps[i] * across[i] + coefficients;
            up_taps[i] = up_taps[i] * up[i] + coefficients;
        }
    }

    const std::ptrdiff_t stride = job.from.shape.columns;
    for (int i = 0; i < count; ++i) {
        const Real* line = job.working + job.from.shape.index(rows[i], columns[i]);
        Vector<Real, max_support> even{};
        Vector<Real, max_support> odd{};
        for (int tap = 0; tap < max_support; tap += 2, line += 2 * stride) {
            even += load_vector<max_support>(line) * up_taps[i][tap];
            odd += load_vector<max_support>(line + stride) * up_taps[i][tap + 1];
        }
        job.image[job.to.shape.index(row, first_column + i)] =
            sum_of_lanes<Real, max_support>((even + odd) * across_taps[i]);
    }
}

} // namespace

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

} // namespace phasor::radio
