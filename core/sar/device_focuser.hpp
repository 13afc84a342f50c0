#pragma once

#include "core/base/cpu.hpp"
#include "core/base/device_raster.hpp"
#include "core/sar/focuser.hpp"
#include "core/sar/fringes.hpp"

namespace phasor::sar {

/// Runs a pass down the first `columns` columns, from one array into another or in place.
struct ColumnJob {
    const ColumnPass* pass;
    const Complex<float>* from;
    Shape from_shape; ///< beyond it, the input is zero
    Complex<float>* to;
    Shape to_shape;
    int columns;
    // The rows that are wanted, and where they are to lie in the end. `to` is spoilt if that is elsewhere.
    int first_kept = 0;
    Shape kept = to_shape;
    Complex<float>* out = to;
};

/// The one implementation of Focuser. Beside a `Device`, a back end's Loops has:
///
///     static void columns(const ColumnJob&, const Progress&);
///     static void rows(const Plan&, const RowPass&, Complex<float>* array, const Progress&);
///
/// `rows` takes the columns past the image's as zero, and need not leave anything in them.
template <class Loops>
class DeviceFocuser final : public OnDevice<Focuser, typename Loops::Device> {
    using Device = typename Loops::Device;
    using Array = Buffer<Complex<float>, Device>;

public:
    void load(std::span<const Complex<float>> values, Shape shape) override {
        input_ = Resident<Complex<float>, Device>(values);
        shape_ = shape;
        Device::wait();
    }

    std::shared_ptr<const Raster> loaded() override {
        return make_raster(cropped<Device>(input_.data(), shape_, {{}, shape_}), shape_, Reading::decibels);
    }

    std::shared_ptr<const Raster> focus(const Plan& plan, StageTimer& timer, Progress& progress) override {
        const bool crops = plan.padded.columns != plan.image.columns || plan.bursts.size() > 1;
        require_room(plan.padded.size() + (crops ? plan.image.size() : 0));
        const PeakMemory<Device> peak;
        Passes passes(plan, timer, progress);
        Array image(crops ? plan.image.size() : 0);
        const Complex<float>* echoes = input_.data();
        for (const BurstPlan& burst : plan.bursts) {
            ColumnJob last = passes.start(burst, std::exchange(echoes, echoes + plan.input.size()), plan.input);
            if (crops) {
                last.first_kept = burst.first_row - burst.offset;
                last.kept = {burst.end_row - burst.first_row, plan.image.columns};
                last.out = image.data() + plan.image.index(burst.first_row, 0);
            }
            passes.end(last);
        }
        peak_bytes_ = peak.bytes() + shape_.size() * sizeof(Complex<float>);
        return make_raster(std::move(crops ? image : passes.work), plan.image, Reading::decibels);
    }

    std::shared_ptr<const Raster> focus_in_place(std::span<Complex<float>> echoes, const Plan& plan, StageTimer& timer,
                                                 Progress& progress) override {
        input_ = {};
        const Shape piece{divide_up(plan.input.rows, 32), plan.input.columns};
        require_room(plan.padded.size() + piece.size());
        const PeakMemory<Device> peak;
        Passes passes(plan, timer, progress);
        Array staging(piece.size());
        Complex<float>* work = passes.work.data();
        for (int row = 0; row < plan.input.rows; row += piece.rows) {
            const Shape part{lesser(piece.rows, plan.input.rows - row), piece.columns};
            Device::send(staging.data(), &echoes[plan.input.index(row, 0)], part.size() * sizeof(Complex<float>));
            copy_block<Device>(work + plan.padded.index(row, 0), plan.padded.columns, staging.data(), part.columns,
                               part);
            Cpu::discard(echoes.data(), plan.input.index(row + part.rows, 0) * sizeof(Complex<float>));
        }
        passes.finish("move in");
        passes.end(passes.start(plan.bursts.front(), work, {plan.input.rows, plan.padded.columns}));
        for (int row = 0; row < plan.image.rows && plan.padded.columns != piece.columns; row += piece.rows) {
            const Shape part{lesser(piece.rows, plan.image.rows - row), piece.columns};
            copy_block<Device>(staging.data(), part.columns, work + plan.padded.index(row, 0), plan.padded.columns,
                               part);
            copy_block<Device>(work + plan.image.index(row, 0), part.columns, staging.data(), part.columns, part);
        }
        passes.finish("crop");
        peak_bytes_ = peak.bytes();
        return make_raster(std::move(passes.work), plan.image, Reading::decibels);
    }

    PowerSums power_sums(const Raster& image) override {
        const auto* pixels = pixels_in<Complex<float>, Device>(image);
        const Shape shape = image.shape();
        return reduce_runs<Device, PowerSums>(shape,
                                              [=] PHASOR_PORTABLE(PowerSums & total, std::size_t first, int count) {
                                                  double powers = 0;
                                                  double squares = 0;
                                                  double logarithms = 0;
                                                  PHASOR_VECTOR_REDUCTION(reduction(+ : powers, squares, logarithms))
                                                  for (int i = 0; i < count; ++i) {
                                                      const float power = pixels[first + i].norm();
                                                      powers += power;
                                                      squares += 1.0 * power * power;
                                                      logarithms += 1.0 * power * logarithm(power);
                                                  }
                                                  total.merge({powers, squares, logarithms});
                                              });
    }

    std::shared_ptr<const Raster> multilook(const Raster& image, Shape looks) override {
        const auto* pixels = pixels_in<Complex<float>, Device>(image);
        const Shape fine = image.shape();
        const Shape coarse{fine.rows / looks.rows, fine.columns / looks.columns};
        auto means = raster_of<float, Device>(coarse, Reading::decibels, [=] PHASOR_PORTABLE(int row, int column) {
            float sum = 0;
            for (int y = row * looks.rows; y < (row + 1) * looks.rows; ++y) {
                for (int x = column * looks.columns; x < (column + 1) * looks.columns; ++x) {
                    sum += pixels[fine.index(y, x)].norm();
                }
            }
            return sum / static_cast<float>(looks.size());
        });
        Device::wait();
        return means;
    }

    Fringes interfere(const Raster& first, const Raster& second, Shape looks) override {
        return fringes_of<Device>(first, second, looks);
    }

    [[nodiscard]] std::size_t peak_bytes() const override { return peak_bytes_; }

private:
    /// The three passes, and the memory that they work in.
    struct Passes {
        Passes(const Plan& to_follow, StageTimer& clock, Progress& watcher)
            : plan(to_follow), timer(clock), progress(watcher), phases(plan.rows), window(plan.range_window),
              work(plan.padded.size()) {}

        /// Runs two passes, and returns the third.
        ColumnJob start(const BurstPlan& burst, const Complex<float>* echoes, Shape stored) {
            const int columns = plan.input.columns;
            Loops::columns({&plan.to_doppler, echoes, stored, work.data(), plan.padded, columns}, progress);
            finish("to Doppler");
            Loops::rows(plan, {phases.data(), window.data(), plan.middle_sample, plan.padded.columns}, work.data(),
                        progress);
            finish("range");
            return {&burst.to_image, work.data(), plan.padded, work.data(), plan.padded, columns};
        }

        void end(const ColumnJob& last) {
            Loops::columns(last, progress);
            finish("to image");
        }

        void finish(const char* stage) {
            Device::wait();
            timer.finish(stage);
            progress.report(lesser(++finished / (3.0 * static_cast<double>(plan.bursts.size())), 1.0));
        }

        const Plan& plan;
        StageTimer& timer;
        Progress& progress;
        Resident<RowPhases, Device> phases;
        Resident<float, Device> window;
        Array work;
        int finished = 0;
    };

    static void require_room(std::size_t values) {
        require_memory(static_cast<double>(values) * sizeof(Complex<float>), Device::available_bytes(),
                       "focusing these echoes");
    }

    Resident<Complex<float>, Device> input_;
    Shape shape_;
    std::size_t peak_bytes_ = 0;
};

} // namespace phasor::sar
