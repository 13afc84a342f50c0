#include "core/sar/device_focuser.hpp"
#include "gpu/runtime/cuda.cuh"
#include "gpu/runtime/fft.cuh"
#include "gpu/sar/focuser.hpp"
#include "gpu/sar/fused_rows.cuh"

namespace phasor::gpu {

struct SarLoops {
    using Device = Cuda;

    static bool ends_in_doppler(const sar::Plan& plan) { return plan.bursts.front().to_image.directions.empty(); }

    /// After one transform the Doppler rows are scrambled, where they can be; after two they are in order again.
    static RowOrder doppler_order(const sar::Plan& plan) {
        return plan.to_doppler.directions.size() == 1 && !ends_in_doppler(plan) ? RowOrder(plan.padded.rows)
                                                                                : RowOrder();
    }

    static void columns(const sar::ColumnJob& job, const Progress& progress) {
        const sar::ColumnPass& pass = *job.pass;
        const bool starts_in_doppler = job.pass != &job.plan->to_doppler;
        const RowOrder scrambled(job.to_shape.rows);
        RowOrder order = starts_in_doppler ? doppler_order(*job.plan) : RowOrder();
        const Complex<float>* from = job.from;
        Shape from_shape = job.from_shape;
        for (std::size_t step = 0; step < pass.factors.size(); ++step) {
            // With nothing to multiply or pad, the first transform reads the input where it lies.
            if (!pass.factors[step].empty() || from_shape != job.to_shape ||
                (pass.directions.empty() && from != job.to)) {
                scale_rows(job, from, from_shape, pass.factors[step], order);
                from = job.to;
            }
            if (step == pass.directions.size()) {
                break;
            }
            const bool ends_the_image =
                (starts_in_doppler || ends_in_doppler(*job.plan)) && step + 1 == pass.directions.size();
            if (!order.is_natural()) {
                std::exchange(order, {}).unscramble(job.to, job.to_shape, job.columns, pass.directions[step]);
            } else if (scrambled.is_natural() || ends_the_image) {
                transform_columns(from, job.to, job.to_shape, job.columns, pass.directions[step]);
            } else {
                (order = scrambled).scramble(from, job.to, job.to_shape, job.columns, pass.directions[step]);
            }
            from = job.to;
            from_shape = job.to_shape;
            progress.throw_if_cancelled();
        }
    }

    static void scale_rows(const sar::ColumnJob& job, const Complex<float>* from, Shape from_shape,
                           const sar::RowFactors& factors, RowOrder order) {
        const Resident<Complex<float>, Cuda> resident(factors);
        const Complex<float>* factor = factors.empty() ? nullptr : resident.data();
        Cuda::for_each({job.to_shape.rows, job.columns}, [=, to = job.to, shape = job.to_shape] __device__(int row,
                                                                                                           int column) {
            const Complex<float> value = row < from_shape.rows ? from[from_shape.index(row, column)] : Complex<float>{};
            to[shape.index(row, column)] = factor != nullptr ? value * factor[order.bin(row)] : value;
        });
    }

    static void rows(const sar::Plan& plan, const sar::RowPass& pass, Complex<float>* array, const Progress&) {
        const RowOrder order = doppler_order(plan);
        const int count = plan.padded.rows;
        const int columns_used = plan.image.columns;
        if (try_fused_rows(pass, array, {count, columns_used}, order)) {
            return;
        }
        const Shape shape{count, pass.length};
        Cuda::for_each(shape, [=] __device__(int row, int column) {
            Complex<float>& value = array[shape.index(row, column)];
            value = column < columns_used ? value * pass.scaling(pass.rows[order.bin(row)], column) : Complex<float>{};
        });
        Cuda::transform_rows(array, shape, FftDirection::forward);
        Cuda::for_each(shape, [=] __device__(int row, int bin) {
            array[shape.index(row, bin)] =
                array[shape.index(row, bin)] * pass.compression(pass.rows[order.bin(row)], bin);
        });
        Cuda::transform_rows(array, shape, FftDirection::inverse);
        Cuda::for_each({count, columns_used}, [=] __device__(int row, int column) {
            array[shape.index(row, column)] =
                array[shape.index(row, column)] * pass.azimuth(pass.rows[order.bin(row)], column);
        });
    }
};

std::unique_ptr<sar::Focuser> make_focuser() {
    return std::make_unique<sar::DeviceFocuser<SarLoops>>();
}

} // namespace phasor::gpu
