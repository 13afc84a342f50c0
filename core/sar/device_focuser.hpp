#pragma once

#include "core/base/device_raster.hpp"
#include "core/sar/focuser.hpp"

namespace phasor::sar {

/// Runs a pass down the first `columns` columns, from one array into another or in place.
struct ColumnJob {
    const ColumnPass* pass;
    const Complex<float>* from;
    Shape from_shape; ///< beyond it, the input is zero
    Complex<float>* to;
    Shape to_shape;
    int columns;
    const Plan* plan; ///< that the pass is one of
};

/// The one implementation of Focuser. Beside a `Device`, a back end's Loops has:
///
///     static void columns(const ColumnJob&, const Progress&);
///     static void rows(const Plan&, const RowPass&, Complex<float>* array, const Progress&);
///
/// `rows` takes the columns past the image's as zero, and need not leave anything in them. Between the passes, a back
/// end may keep the rows in an order of its own.
template <class Loops>
class DeviceFocuser final : public Focuser {
    using Device = typename Loops::Device;
    using Array = Buffer<Complex<float>, Device>;
    using Image = DeviceRaster<Complex<float>, Device>;

public:
    [[nodiscard]] std::string name() const override { return Device::name; }
    [[nodiscard]] std::string description() const override { return Device::description(); }

    void load(std::span<const Complex<float>> values, Shape shape) override {
        input_ = Resident<Complex<float>, Device>(values);
        shape_ = shape;
    }

    std::shared_ptr<const Raster> loaded() override {
        return std::make_shared<Image>(cropped<Device>(input_.data(), shape_, {{}, shape_}), shape_);
    }

    std::shared_ptr<const Raster> focus(const Plan& plan, StageTimer& timer, Progress& progress) override {
        const bool crops = plan.padded.columns != plan.image.columns;
        require_memory(static_cast<double>(plan.padded.size() + (crops ? plan.image.size() : 0)) *
                           sizeof(Complex<float>),
                       Device::available_bytes(), "focusing these echoes");
        const std::size_t bytes_before = memory_meter<Device>.used();
        memory_meter<Device>.restart_peak();
        int stages_done = 0;
        const auto finish = [&](const char* stage) {
            Device::wait();
            timer.finish(stage);
            progress.report(++stages_done / 4.0);
        };

        const Resident<RowPhases, Device> phases(plan.rows);
        const Resident<float, Device> window(plan.range_window);
        Array work(plan.padded.size());
        Loops::columns({&plan.to_doppler, input_.data(), shape_, work.data(), plan.padded, shape_.columns, &plan},
                       progress);
        finish("to Doppler");
        Loops::rows(plan, {phases.data(), window.data(), plan.middle_sample, plan.padded.columns}, work.data(),
                    progress);
        finish("range");
        Loops::columns({&plan.to_image, work.data(), plan.padded, work.data(), plan.padded, shape_.columns, &plan},
                       progress);
        finish("to image");
        if (crops) {
            work = cropped<Device>(work.data(), plan.padded, {{}, plan.image});
            finish("crop");
        }
        peak_bytes_ = memory_meter<Device>.peak() - bytes_before + shape_.size() * sizeof(Complex<float>);
        return std::make_shared<Image>(std::move(work), plan.image);
    }

    PowerSums power_sums(const Raster& image) override {
        const Complex<float>* pixels = dynamic_cast<const Image&>(image).data();
        const Shape shape = image.shape();
        return Device::template reduce<PowerSums>(shape, [=] PHASOR_PORTABLE(PowerSums & total, int row, int column) {
            if (const float power = pixels[shape.index(row, column)].norm(); power > 0) {
                total.merge({power, 1.0 * power * power, 1.0 * power * std::log(power)});
            }
        });
    }

    [[nodiscard]] std::size_t peak_bytes() const override { return peak_bytes_; }

private:
    Resident<Complex<float>, Device> input_;
    Shape shape_;
    std::size_t peak_bytes_ = 0;
};

} // namespace phasor::sar
