#include "core/base/fft.hpp"
#include "core/sar/cpu_lanes.hpp"
#include "core/sar/device_focuser.hpp"

namespace phasor::sar {
namespace {

using Line = Buffer<Complex<float>, Cpu>;

/// out[i] = in[i] * factor(i), which may be in place.
template <class Factor>
void multiply(const Complex<float>* in, Complex<float>* out, int count, const Factor& factor) {
    vectorised([&](auto) {
        const Factor local = factor;
        const auto* from = &in->re;
        auto* to = &out->re;
        const std::ptrdiff_t end = count;
#pragma GCC ivdep
        for (std::ptrdiff_t i = 0; i < end; ++i) {
            const Complex<float> product = Complex<float>{from[2 * i], from[2 * i + 1]} * local(static_cast<int>(i));
            to[2 * i] = product.re;
            to[2 * i + 1] = product.im;
        }
    });
}

/// Each pass does all its work on a few lines while they are in cache, so the array crosses memory three times.
struct CpuLoops {
    using Device = Cpu;

    static void columns(const ColumnJob& job, const Progress& progress) {
        if (try_columns_in_lanes(job, progress)) {
            return;
        }
        constexpr int width = ColumnStrip<float>::width;
        const ColumnPass& pass = *job.pass;
        std::vector<LineFft<float>> transforms;
        transforms.reserve(pass.directions.size());
        for (const FftDirection direction : pass.directions) {
            transforms.emplace_back(job.to_shape.rows, direction);
        }
        parallel_ranges(divide_up(job.columns, width), 1, [&](std::size_t first, std::size_t last) {
            ColumnStrip<float> strip(job.to_shape.rows);
            for (auto start = static_cast<int>(first) * width; start < static_cast<int>(last) * width; start += width) {
                progress.throw_if_cancelled();
                const int count = lesser(width, job.columns - start);
                strip.load(job.from + start, job.from_shape, count);
                for (int column = 0; column < count; ++column) {
                    run_steps(pass, transforms, strip.column(column));
                }
                strip.store(job.to + start, job.to_shape, count);
            }
        });
    }

    static void run_steps(const ColumnPass& pass, const std::vector<LineFft<float>>& transforms, Complex<float>* line) {
        for (std::size_t step = 0; step < pass.factors.size(); ++step) {
            if (const RowFactors& factors = pass.factors[step]; !factors.empty()) {
                multiply(line, line, static_cast<int>(factors.size()),
                         [values = factors.data()](int row) { return Complex<float>{values[row].re, values[row].im}; });
            }
            if (step < transforms.size()) {
                transforms[step](line);
            }
        }
    }

    static void rows(const Plan& plan, const RowPass& pass, Complex<float>* array, const Progress& progress) {
        if (try_rows_in_lanes(plan, pass, array, progress)) {
            return;
        }
        const int columns_used = plan.image.columns;
        const LineFft<float> forward(pass.length, FftDirection::forward);
        const LineFft<float> inverse(pass.length, FftDirection::inverse);
        parallel_ranges(plan.padded.rows, 8, [&](std::size_t first, std::size_t last) {
            Line line(pass.length);
            for (std::size_t row = first; row < last; ++row) {
                progress.throw_if_cancelled();
                Complex<float>* samples = array + row * pass.length;
                const RowPhases phases = pass.rows[row];
                multiply(samples, line.data(), columns_used, [=](int column) { return pass.scaling(phases, column); });
                std::fill(line.data() + columns_used, line.data() + pass.length, Complex<float>{});
                forward(line.data());
                multiply(line.data(), line.data(), pass.length, [=](int bin) { return pass.compression(phases, bin); });
                inverse(line.data());
                multiply(line.data(), samples, columns_used, [=](int column) { return pass.azimuth(phases, column); });
            }
        });
    }
};

} // namespace

std::unique_ptr<Focuser> make_cpu_focuser() {
    return std::make_unique<DeviceFocuser<CpuLoops>>();
}

} // namespace phasor::sar
