#pragma once

#include "core/image/device_raster.hpp"
#include "core/sar/focusing/passes.hpp"

namespace phasor::sar {

/// Focuses by Stolt mapping, in plain steps that each read one array and write the next. They are public only because
/// CUDA allows a device lambda nowhere else.
template <class Loops, class Device = typename Loops::Device>
class StoltPasses {
    using Array = Buffer<Complex<float>, Device>;

public:
    StoltPasses(const Plan& plan, StageTimer& timer, Progress& progress)
        : plan_(plan), stolt_(plan.stolt.value()), // NOLINT(bugprone-unchecked-optional-access)
          timer_(timer), progress_(progress) {}

    /// In use at one time, with the image.
    static std::size_t most_values(const Plan& plan) {
        const int rows = greater(plan.padded.rows, plan.stolt ? plan.stolt->mapping.fine_pulses : 0);
        return 2 * Shape{rows, plan.padded.columns}.size() + plan.image.size();
    }

    /// The echoes are in the device's memory. Returns the image.
    Array run(const Complex<float>* echoes) {
        Array image = allocated(plan_.image);
        Device::clear(image.data(), image.bytes());
        for (std::size_t burst = 0; burst < plan_.bursts.size(); ++burst) {
            progress_.enter_part(static_cast<int>(burst), static_cast<int>(plan_.bursts.size()));
            Array work = about_beam(echoes + burst * plan_.input.size());
            work = resampled(work);
            work = two_dimensional_spectrum(work);
            finish("to Doppler", 0.5);
            work = mapped(work);
            finish("range", 0.8);
            transform(plan_.bursts[burst].to_image, work, plan_.padded, plan_.image.columns);
            supply(burst, work, image);
            finish("to image", 1);
        }
        return image;
    }

    [[nodiscard]] bool has_used_disk() const { return has_used_disk_; }

    /// By range frequency, and by Doppler from the beam's centre, where the echoes fill less than the PRF.
    Array about_beam(const Complex<float>* echoes) {
        const StoltMapping mapping = stolt_.mapping;
        const Shape input = plan_.input;
        const Shape shape{mapping.pulses, mapping.bins};
        Array array = filled(shape, [=] PHASOR_PORTABLE(int row, int column) {
            return input.holds(row, column) ? echoes[input.index(row, column)] : Complex<float>{};
        });
        Complex<float>* values = array.data();
        Device::transform_rows(values, shape, FftDirection::forward);
        const Resident<float, Device> window(plan_.range_window);
        const float* weights = window.data();
        Device::for_each({input.rows, shape.columns}, [=] PHASOR_PORTABLE(int row, int bin) {
            const double turns = mapping.beam_turns(mapping.first_time + row * mapping.pulse_interval, bin);
            values[shape.index(row, bin)] = values[shape.index(row, bin)] * unit_phasor<float>(-turns) * weights[bin];
        });
        transform(stolt_.to_beam, array, shape, shape.columns);
        return array;
    }

    /// Back to pulses, at the finer interval.
    Array resampled(const Array& spectrum) {
        const Shape coarse{stolt_.mapping.pulses, stolt_.mapping.bins};
        const Shape fine{stolt_.mapping.fine_pulses, coarse.columns};
        const Complex<float>* from = spectrum.data();
        Array array = filled(fine, [=] PHASOR_PORTABLE(int row, int bin) {
            const int doppler = 2 * row < fine.rows ? row : row - fine.rows;
            const bool is_held = 2 * doppler >= -coarse.rows && 2 * doppler < coarse.rows;
            return is_held ? from[coarse.index(wrapped(doppler, coarse.rows), bin)] : Complex<float>{};
        });
        transform({{{}, {}}, {FftDirection::inverse}}, array, fine, fine.columns);
        return array;
    }

    /// With the beam's motion put back, and the middle column focused. Pulses beyond the padded length fold onto it.
    Array two_dimensional_spectrum(const Array& pulses) {
        const StoltMapping mapping = stolt_.mapping;
        const Shape fine{mapping.fine_pulses, mapping.bins};
        const Shape shape{plan_.padded.rows, mapping.bins};
        const Complex<float>* from = pulses.data();
        Array array = filled(shape, [=] PHASOR_PORTABLE(int row, int bin) {
            Complex<float> sum{};
            for (int pulse = (row + mapping.early_pulses) % shape.rows - mapping.early_pulses;
                 pulse < fine.rows - mapping.early_pulses; pulse += shape.rows) {
                const double time = mapping.first_time + pulse * mapping.fine_interval;
                sum.add_product(from[fine.index(wrapped(pulse, fine.rows), bin)],
                                unit_phasor<float>(mapping.beam_turns(time, bin) - mapping.centroid * time));
            }
            return sum;
        });
        transform({{{}, {}}, {FftDirection::forward}}, array, shape, shape.columns);
        const Resident<StoltRow, Device> resident(stolt_.rows);
        const StoltRow* rows = resident.data();
        Complex<float>* values = array.data();
        Device::for_each(shape, [=] PHASOR_PORTABLE(int row, int bin) {
            values[shape.index(row, bin)] = values[shape.index(row, bin)] * mapping.reference(rows[row], bin);
        });
        Device::wait();
        return array;
    }

    /// By Doppler and closest range.
    Array mapped(const Array& spectrum) {
        const StoltMapping mapping = stolt_.mapping;
        const Shape before{plan_.padded.rows, mapping.bins};
        const Resident<StoltRow, Device> resident(stolt_.rows);
        const Resident<float, Device> kernel(stolt_.kernel);
        const StoltRow* rows = resident.data();
        const float* weights = kernel.data();
        const Complex<float>* from = spectrum.data();
        Array array = filled(plan_.padded, [=] PHASOR_PORTABLE(int row, int bin) {
            return mapping.mapped(rows[row], from + before.index(row, 0), weights, bin);
        });
        Device::transform_rows(array.data(), plan_.padded, FftDirection::inverse);
        Device::wait();
        return array;
    }

    /// Copies a burst's share into the image. Seams and scalloping follow the beam's centre line.
    void supply(std::size_t index, const Array& focused, Array& image) {
        const BurstPlan& burst = plan_.bursts[index];
        const int offset = burst.offset;
        const int first = index == 0 ? std::numeric_limits<int>::min() : burst.first_row - offset;
        const int end = index + 1 == plan_.bursts.size() ? std::numeric_limits<int>::max() : burst.end_row - offset;
        const Shape padded = plan_.padded;
        const Shape own{plan_.burst_rows, plan_.image.columns};
        const double shear = plan_.shear;
        const int middle = plan_.middle_sample;
        const Resident<float, Device> resident(stolt_.row_gains);
        const float* gains = resident.data();
        const Complex<float>* from = focused.data();
        Complex<float>* to = image.data() + own.index(offset, 0);
        Device::for_each(own, [=] PHASOR_PORTABLE(int row, int column) {
            const int in_middle = row - static_cast<int>(std::rint(shear * (column - middle)));
            if (in_middle >= first && in_middle < end) {
                to[own.index(row, column)] =
                    from[padded.index(row, column)] * gains[clamped(in_middle, 0, own.rows - 1)];
            }
        });
        Device::wait();
    }

    template <class Function>
    Array filled(Shape shape, Function value) {
        progress_.throw_if_cancelled();
        Array array = allocated(shape);
        Complex<float>* out = array.data();
        Device::for_each(shape, [=]
                         PHASOR_PORTABLE(int row, int column) { out[shape.index(row, column)] = value(row, column); });
        return array;
    }

private:
    Array allocated(Shape shape) {
        Array array = result_buffer<Complex<float>, Device>(shape.size());
        has_used_disk_ = has_used_disk_ || is_on_disk(array.data());
        return array;
    }

    void transform(const ColumnPass& pass, Array& array, Shape shape, int columns) {
        Loops::columns({&pass, array.data(), shape, array.data(), shape, columns}, progress_);
        Device::wait();
    }

    void finish(const char* stage, double share) {
        timer_.finish(stage);
        progress_.report(share);
    }

    const Plan& plan_;
    const StoltPlan& stolt_;
    StageTimer& timer_;
    Progress& progress_;
    bool has_used_disk_ = false;
};

} // namespace phasor::sar
