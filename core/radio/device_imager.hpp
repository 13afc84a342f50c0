#pragma once

#include "core/base/device_raster.hpp"
#include "core/radio/direct_sum.hpp"
#include "core/radio/gridding_pipeline.hpp"
#include "core/radio/imager.hpp"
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
        const Coverage coverage =
            weigh_samples<Device>(view(Signal::data, input_.weights.data()), rule, tilt, imaging_weights_.data());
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
        GriddingPipeline<Loops, Real> pipeline(plan, samples, weight_sum_, timer, progress);
        auto pixels = pipeline.run();
        return {raster(std::move(pixels)), pipeline.kernel_bytes()};
    }

    Input input_;
    Buffer<float, Device> imaging_weights_;
    double weight_sum_ = 0;
    PeakMemory<Device> peak_;
};

} // namespace phasor::radio
