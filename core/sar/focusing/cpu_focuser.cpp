#include "core/device/cpu.hpp"
#include "core/device/lane_fft.hpp"
#include "core/device/small_dft.hpp"
#include "core/sar/focusing/device_focuser.hpp"

#include <memory>

namespace phasor::sar {
namespace {

// Each pass does all its work on a register's worth of lines while they are in cache, so the array crosses memory three
// times.

/// Calls `work(lanes, first, lines)` for each group of lines, with room for `length` elements of them.
template <class Work>
void for_each_group(int count, int length, const Progress& progress, Work work) {
    const int lanes = vector_register_bytes() / static_cast<int>(sizeof(float));
    parallel_ranges(divide_up(count, lanes), 1, [&](std::size_t first, std::size_t last) {
        Buffer<float, Cpu> memory(Shape{length + lanes, 2 * lanes}.size());
        void* start = memory.data();
        std::size_t bytes = memory.bytes();
        std::align(2 * sizeof(float) * lanes, 1, start, bytes);
        for (std::size_t group = first; group < last; ++group) {
            progress.throw_if_cancelled();
            vectorised([&](auto register_bytes) {
                constexpr int width = register_bytes.value / sizeof(float);
                work(std::integral_constant<int, width>{}, static_cast<int>(group) * width,
                     static_cast<LaneComplex<width>*>(start));
            });
        }
    });
}

/// Up to `lanes` values as they lie in memory, as two vectors of alternating parts.
template <int lanes>
LaneComplex<lanes> load_pairs(const Complex<float>* from, int count) {
    if (count >= lanes) {
        return {load_vector<lanes>(&from->re), load_vector<lanes>(&from[lanes / 2].re)};
    }
    LaneComplex<lanes> pairs{};
    std::copy_n(&from->re, 2 * greater(count, 0), reinterpret_cast<float*>(&pairs));
    return pairs;
}

template <int lanes>
void store_pairs(Complex<float>* to, LaneComplex<lanes> pairs, int count) {
    if (count >= lanes) {
        store_vector<lanes>(&to->re, pairs.re);
        store_vector<lanes>(&to[lanes / 2].re, pairs.im);
    } else {
        std::copy_n(reinterpret_cast<const float*>(&pairs), 2 * greater(count, 0), &to->re);
    }
}

template <int lanes>
void run_columns(const ColumnJob& job, const LaneFft& fft, const std::vector<int>& places, int first,
                 LaneComplex<lanes>* lines) {
    constexpr int look_ahead = 12;
    const ColumnPass& pass = *job.pass;
    const int count = job.columns - first;
    const int rows = job.to_shape.rows;
    const auto scaled = [&](LaneComplex<lanes> value, std::size_t step, int row) {
        return pass.factors[step].empty() ? value : turned(value, pass.factors[step][row]);
    };
    const int stored = lesser(job.from_shape.rows, rows);
    for (int row = 0; row < stored; ++row) {
        const Complex<float>* later = job.from + job.from_shape.index(lesser(row + look_ahead, stored - 1), first);
        __builtin_prefetch(later, 0, 2);
        __builtin_prefetch(later + lanes - 1, 0, 2);
        const auto pairs = load_pairs<lanes>(job.from + job.from_shape.index(row, first), count);
        lines[row] = scaled(unzipped<lanes>(pairs.re, pairs.im), 0, row);
    }
    std::fill(lines + stored, lines + rows, LaneComplex<lanes>{});

    const std::size_t steps = pass.directions.size();
    for (std::size_t step = 0; step < steps; ++step) {
        const bool is_scrambled = step % 2 == 1;
        for (int place = 0; step > 0 && place < rows; ++place) {
            lines[place] = scaled(lines[place], step, is_scrambled ? fft.bins()[place] : place);
        }
        is_scrambled ? fft.unscramble(reinterpret_cast<float*>(lines), pass.directions[step])
                     : fft.scramble(reinterpret_cast<float*>(lines), pass.directions[step]);
    }
    for (int index = 0; index < job.kept.rows; ++index) {
        const Complex<float>* later = job.out + job.kept.index(lesser(index + look_ahead, job.kept.rows - 1), first);
        __builtin_prefetch(later, 1, 2);
        __builtin_prefetch(later + lanes - 1, 1, 2);
        const int row = job.first_kept + index;
        const auto value = scaled(lines[steps % 2 == 1 ? places[row] : row], steps, row);
        store_pairs<lanes>(job.out + job.kept.index(index, first), zipped<lanes>(value.re, value.im), count);
    }
}

/// One phase of each of a few rows, field by field.
template <int lanes>
struct LanePhases {
    std::array<double, lanes> constant, linear, quadratic, cubic;

    LanePhases(const RowPhases* rows, int count, Phase RowPhases::* which) {
        for (int lane = 0; lane < lanes; ++lane) {
            const Phase& phase = rows[lesser(lane, count - 1)].*which;
            constant[lane] = phase.constant;
            linear[lane] = phase.linear;
            quadratic[lane] = phase.quadratic;
            cubic[lane] = phase.cubic;
        }
    }

    LaneComplex<lanes> operator()(int number) const {
        std::array<float, lanes> re;
        std::array<float, lanes> im;
        for_lanes<lanes>([&](int lane) {
            const Complex<float> value = Phase{constant[lane], linear[lane], quadratic[lane], cubic[lane]}(number);
            re[lane] = value.re;
            im[lane] = value.im;
        });
        return {load_vector<lanes>(re.data()), load_vector<lanes>(im.data())};
    }
};

template <int lanes>
void run_rows(const RowPass& pass, const LaneFft& fft, Complex<float>* array, Shape used, LaneComplex<lanes>* lines) {
    // A square holds the real and imaginary parts of half as many columns.
    constexpr int columns = lanes / 2;
    std::array<Vector<float, lanes>, lanes> square;
    const auto samples = [&](int row, int column) {
        return array + Shape{0, pass.length}.index(lesser(row, used.rows - 1), column);
    };
    const int whole = used.columns / columns * columns;

    const LanePhases<lanes> scaling(pass.rows, used.rows, &RowPhases::scaling);
    for (int column = 0; column < used.columns; column += columns) {
        PHASOR_UNROLL(16)
        for (int row = 0; row < lanes; ++row) {
            __builtin_prefetch(samples(row, column) + 32, 0, 2);
            square[row] = column < whole ? load_vector<lanes>(&samples(row, column)->re)
                                         : load_pairs<lanes>(samples(row, column), used.columns - whole).re;
        }
        transpose<lanes>(square);
        for (int i = 0; i < columns; ++i) {
            lines[column + i] =
                LaneComplex<lanes>{square[2 * i], square[2 * i + 1]} * scaling(column + i - pass.middle);
        }
    }
    std::fill(lines + used.columns, lines + pass.length, LaneComplex<lanes>{});
    fft.scramble(reinterpret_cast<float*>(lines), FftDirection::forward);

    const LanePhases<lanes> compression(pass.rows, used.rows, &RowPhases::compression);
    Vector<float, lanes> gains;
    for (int row = 0; row < lanes; ++row) {
        gains[row] = pass.rows[lesser(row, used.rows - 1)].gain;
    }
    for (int place = 0; place < pass.length; ++place) {
        const int bin = fft.bins()[place];
        lines[place] = lines[place] * compression(pass.frequency(bin)) * (gains * pass.range_window[bin]);
    }
    fft.unscramble(reinterpret_cast<float*>(lines), FftDirection::inverse);

    const LanePhases<lanes> azimuth(pass.rows, used.rows, &RowPhases::azimuth);
    for (int column = 0; column < used.columns; column += columns) {
        for (int i = 0; i < columns; ++i) {
            const auto value = lines[column + i] * azimuth(column + i - pass.middle);
            square[2 * i] = value.re;
            square[2 * i + 1] = value.im;
        }
        transpose<lanes>(square);
        for (int row = 0; row < lesser(lanes, used.rows); ++row) {
            __builtin_prefetch(samples(row, column) + 32, 1, 2);
            column < whole ? store_vector<lanes>(&samples(row, column)->re, square[row])
                           : store_pairs<lanes>(samples(row, column), {square[row], square[row]}, used.columns - whole);
        }
    }
}

struct CpuLoops {
    using Device = Cpu;

    static void columns(const ColumnJob& job, const Progress& progress) {
        const LaneFft fft(job.pass->directions.empty() ? 2 : job.to_shape.rows); // a mere copy may have any length
        std::vector<int> places(fft.bins().size());
        for (int place = 0; const int bin : fft.bins()) {
            places[bin] = place++;
        }
        for_each_group(job.columns, job.to_shape.rows, progress, [&](auto lanes, int first, auto* lines) {
            run_columns<lanes.value>(job, fft, places, first, lines);
        });
    }

    static void rows(const RowPass& pass, Complex<float>* array, Shape used, const Progress& progress) {
        const LaneFft fft(pass.length);
        for_each_group(used.rows, pass.length, progress, [&](auto lanes, int first, auto* lines) {
            RowPass own = pass;
            own.rows += first;
            run_rows<lanes.value>(own, fft, array + Shape{first, pass.length}.size(), {used.rows - first, used.columns},
                                  lines);
        });
    }
};

} // namespace

std::unique_ptr<Focuser> make_cpu_focuser() {
    return std::make_unique<DeviceFocuser<CpuLoops>>();
}

} // namespace phasor::sar
