#include "core/sar/focusing/device_focuser.hpp"
#include "gpu/runtime/cuda.cuh"
#include "gpu/runtime/fft.cuh"
#include "gpu/sar/focuser.hpp"
#include "gpu/sar/fused_columns.cuh"
#include "gpu/sar/fused_rows.cuh"

namespace phasor::gpu {

struct SarLoops {
    using Device = Cuda;

    static void columns(const sar::ColumnJob& job, const Progress& progress) {
        const sar::ColumnPass& pass = *job.pass;
        std::vector<Resident<Complex<float>, Cuda>> factors(pass.factors.begin(), pass.factors.end());
        const auto factors_at = [&](std::size_t index) {
            return pass.factors[index].empty() ? nullptr : factors[index].data();
        };
        ColumnStep step{job.from, job.from_shape, job.to, job.to_shape, job.columns, factors_at(0)};
        if (pass.directions.empty()) {
            scale_rows(step, step.before);
            move_out(job);
        }
        for (std::size_t index = 0; index < pass.directions.size(); ++index) {
            step.after = factors_at(index + 1);
            step.direction = pass.directions[index];
            const bool is_last = index + 1 == pass.directions.size();
            if (is_last) {
                std::tie(step.first_kept, step.kept, step.out) = std::tie(job.first_kept, job.kept, job.out);
            }
            if (!try_fused_columns(step)) {
                scale_rows(step, step.before);
                transform_columns(step.to, step.shape, step.columns, step.direction);
                scale_rows(step, step.after);
                if (is_last) {
                    move_out(job);
                }
            }
            step = {job.to, job.to_shape, job.to, job.to_shape, job.columns};
            progress.throw_if_cancelled();
        }
    }

    static void move_out(const sar::ColumnJob& job) {
        if (job.out != job.to) {
            copy_block<Cuda>(job.out, job.kept.columns, job.to + job.to_shape.index(job.first_kept, 0),
                             job.to_shape.columns, {job.kept.rows, job.columns});
        }
    }

    /// Leaves the values in `step.to`, which becomes its input.
    static void scale_rows(ColumnStep& step, const Complex<float>* factors) {
        if (factors != nullptr || step.from != step.to || step.from_shape != step.shape) {
            Cuda::for_each({step.shape.rows, step.columns}, [step, factors] __device__(int row, int column) {
                const Complex<float> value =
                    row < step.from_shape.rows ? step.from[step.from_shape.index(row, column)] : Complex<float>{};
                step.to[step.shape.index(row, column)] = factors != nullptr ? value * factors[row] : value;
            });
        }
        step.from = step.to;
        step.from_shape = step.shape;
    }

    static void rows(const sar::RowPass& pass, Complex<float>* array, Shape used, const Progress&) {
        const int count = used.rows;
        const int columns_used = used.columns;
        if (try_fused_rows(pass, array, used)) {
            return;
        }
        const Shape shape{count, pass.length};
        Cuda::for_each(shape, [=] __device__(int row, int column) {
            Complex<float>& value = array[shape.index(row, column)];
            value = column < columns_used ? value * pass.scaling(pass.rows[row], column) : Complex<float>{};
        });
        Cuda::transform_rows(array, shape, FftDirection::forward);
        Cuda::for_each(shape, [=] __device__(int row, int bin) {
            array[shape.index(row, bin)] = array[shape.index(row, bin)] * pass.compression(pass.rows[row], bin);
        });
        Cuda::transform_rows(array, shape, FftDirection::inverse);
        Cuda::for_each({count, columns_used}, [=] __device__(int row, int column) {
            array[shape.index(row, column)] = array[shape.index(row, column)] * pass.azimuth(pass.rows[row], column);
        });
    }
};

std::unique_ptr<sar::Focuser> make_focuser() {
    return std::make_unique<sar::DeviceFocuser<SarLoops>>();
}

} // namespace phasor::gpu
