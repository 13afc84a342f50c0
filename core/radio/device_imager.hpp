#pragma once

#include "core/base/device_raster.hpp"
#include "core/radio/direct_sum.hpp"
#include "core/radio/gridding_pipeline.hpp"
#include "core/radio/imager.hpp"
#include "core/radio/model_steps.hpp"
#include "core/radio/visibilities.hpp"
#include "core/radio/weighting.hpp"

namespace phasor::radio {

/// The one implementation of Imager. A back end instantiates it with its Loops (see loops.hpp).
template <class Loops>
class DeviceImager final : public OnDevice<Imager, typename Loops::Device> {
    using Device = typename Loops::Device;

public:
    void load(const Visibilities& visibilities) override {
        if constexpr (!Device::reads_host_memory) {
            require_memory(static_cast<double>(visibilities.bytes()), Device::available_bytes(),
                           "holding the samples on the GPU");
        }
        const SampleView host = visibilities.view();
        input_ = {host.shape,
                  Resident<Row, Device>({host.rows, static_cast<std::size_t>(host.shape.rows)}),
                  Resident<double, Device>(visibilities.inverse_wavelengths()),
                  Resident<Complex<float>, Device>({host.values, host.shape.size()}),
                  Resident<float, Device>({host.weights, host.shape.size()}),
                  visibilities.bytes()};
        Device::wait();
    }

    Coverage weigh(const WeightingRule& rule, const SkySurface& tilt) override {
        imaging_weights_ = {};
        peak_ = {};
        if (rule.scheme != Weighting::natural) {
            require_memory(static_cast<double>(DensityGrid(rule).shape.size() * sizeof(double)),
                           Device::available_bytes(), "weighting an image of this size");
        }
        imaging_weights_ = Buffer<float, Device>(input_.shape.size());
        SampleView samples = view(Signal::data, input_.weights.data());
        if (rule.selection) {
            select_samples<Device>(samples, *rule.selection, imaging_weights_.data());
            samples.weights = imaging_weights_.data();
        }
        const Coverage coverage = weigh_samples<Device>(samples, rule, tilt, imaging_weights_.data());
        weight_sum_ = coverage.weight_sum;
        return coverage;
    }

    [[nodiscard]] Workload workload() const override {
        return {input_.shape, Loops::rates(), Device::available_bytes()};
    }

    Image image(const Plan& plan, Signal signal, StageTimer& timer, Progress& progress) override {
        const SampleView samples = view(signal, imaging_weights_.data());
        return plan.double_precision ? image_in<double>(plan, samples, timer, progress)
                                     : image_in<float>(plan, samples, timer, progress);
    }

    std::vector<Complex<double>> predict(const Plan& plan, const Raster& sky, StageTimer& timer,
                                         Progress& progress) override {
        return plan.double_precision ? predict_in<double>(plan, sky, timer, progress)
                                     : predict_in<float>(plan, sky, timer, progress);
    }

    Image residual(const Plan& plan, std::span<const Component> model, StageTimer& timer, Progress& progress) override {
        return plan.double_precision ? residual_in<double>(plan, model, timer, progress)
                                     : residual_in<float>(plan, model, timer, progress);
    }

    std::vector<Component> brightest(const Raster& image, float least) override {
        return pixels_beyond<Device>(image, least);
    }

    std::shared_ptr<const Raster> draw(std::span<const Component> model, Shape shape) override {
        return make_raster(model_image<float, Device>(model, shape), shape, Reading::extreme);
    }

    std::shared_ptr<const Raster> restore(const Raster& residual, std::span<const Component> model,
                                          const Stamp& beam) override {
        return stamped<Device>(residual, model, beam);
    }

    std::vector<double> exact_values(const Lattice& lattice, std::span<const Pixel> pixels,
                                     Progress& progress) override {
        const Resident<Pixel, Device> chosen(pixels);
        return direct_sum<Loops, double>(view(Signal::data, imaging_weights_.data()), weight_sum_,
                                         {lattice, chosen.data(), pixels.size()}, progress)
            .to_host();
    }

    [[nodiscard]] std::size_t peak_bytes() const override { return peak_.bytes() + input_.bytes; }

private:
    struct Input {
        Shape shape;
        Resident<Row, Device> rows;
        Resident<double, Device> inverse_wavelengths;
        Resident<Complex<float>, Device> values;
        Resident<float, Device> weights;
        std::size_t bytes = 0;
    };

    [[nodiscard]] SampleView view(Signal signal, const float* weights) const {
        return {input_.shape, input_.rows.data(), input_.inverse_wavelengths.data(),
                signal == Signal::data ? input_.values.data() : nullptr, weights};
    }

    template <class Real>
    Image image_in(const Plan& plan, const SampleView& samples, StageTimer& timer, Progress& progress) {
        const auto raster = [&](Buffer<Real, Device> pixels) {
            return std::make_shared<DeviceRaster<Real, Device>>(std::move(pixels), plan.image.shape);
        };
        if (plan.method == Method::direct) {
            auto pixels =
                direct_sum<Loops, Real>(samples, weight_sum_, {plan.image, nullptr, plan.image.shape.size()}, progress);
            timer.finish("direct sum");
            return {raster(std::move(pixels))};
        }
        const GriddingSetup<Loops, Real> setup(plan, samples, weight_sum_, timer, progress);
        return {raster(grid_image(setup)), setup.kernel_bytes()};
    }

    template <class Real>
    Buffer<Complex<Real>, Device> predicted(const Plan& plan, Buffer<Real, Device> sky, StageTimer& timer,
                                            Progress& progress) {
        require_memory(
            static_cast<double>(plan.grid_bytes() +
                                input_.shape.size() * (2 * sizeof(Real) + Loops::rates().sort_bytes_per_sample)),
            Device::available_bytes(), "predicting the samples");
        const GriddingSetup<Loops, Real> setup(plan, view(Signal::psf, imaging_weights_.data()), 1, timer, progress);
        return predict_samples(setup, std::move(sky), input_.shape.size());
    }

    template <class Real>
    std::vector<Complex<double>> predict_in(const Plan& plan, const Raster& sky, StageTimer& timer,
                                            Progress& progress) {
        auto pixels = cropped<Device>(DeviceRaster<Real, Device>::from(sky).data(), sky.shape(), {{}, sky.shape()});
        std::vector<Complex<double>> values;
        values.reserve(input_.shape.size());
        for (const Complex<Real> value : predicted(plan, std::move(pixels), timer, progress).to_host()) {
            values.push_back({value.re, value.im});
        }
        return values;
    }

    template <class Real>
    Image residual_in(const Plan& plan, std::span<const Component> model, StageTimer& timer, Progress& progress) {
        SampleView samples = view(Signal::data, imaging_weights_.data());
        const auto left = residual_samples<Device>(
            samples, predicted(plan, model_image<Real, Device>(model, plan.image.shape), timer, progress).data());
        samples.values = left.data();
        return image_in<Real>(plan, samples, timer, progress);
    }

    Input input_;
    Buffer<float, Device> imaging_weights_;
    double weight_sum_ = 0;
    PeakMemory<Device> peak_;
};

} // namespace phasor::radio
