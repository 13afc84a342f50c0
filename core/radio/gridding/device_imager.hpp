#pragma once

#include "core/image/device_raster.hpp"
#include "core/radio/gridding/direct_sum.hpp"
#include "core/radio/gridding/gridding_pipeline.hpp"
#include "core/radio/gridding/imager.hpp"
#include "core/radio/gridding/model_steps.hpp"
#include "core/radio/gridding/weighed_samples.hpp"

namespace phasor::radio {

template <class Device, class Real>
void add_to(Buffer<Real, Device>& total, const Buffer<Real, Device>& part) {
    Real* sums = total.data();
    const Real* terms = part.data();
    Device::for_each_index(total.size(), [=] PHASOR_PORTABLE(std::size_t index) { sums[index] += terms[index]; });
}

/// The one implementation of Imager. A back end instantiates it with its Loops (see loops.hpp).
template <class Loops>
class DeviceImager final : public OnDevice<Imager, typename Loops::Device> {
    using Device = typename Loops::Device;

public:
    void load(const Visibilities& visibilities) override {
        visibilities_ = &visibilities;
        ranks_ = &visibilities.ranks();
        cut_chunks(false);
    }

    void be_frugal(bool frugal) override {
        if (frugal != is_frugal_ || !chunks_) {
            cut_chunks(frugal);
        }
    }

    Coverage weigh(const WeightingRule& rule, const SkySurface& tilt, Progress& progress) override {
        weighed_.reset();
        peak_ = {};
        weighed_ = std::make_unique<WeighedSamples<Device>>(*chunks_, *ranks_, rule, tilt, progress);
        return weighed_->coverage();
    }

    WProfile w_profile(Progress& progress) override { return weighed_->w_profile(*ranks_, progress); }

    double rms_as_noise(Progress& progress) override {
        Power total;
        weighed_->for_each(progress, [&](const SampleView& samples, int) { total.merge(power_of<Device>(samples)); });
        return std::sqrt(ranks_->merged(total).sum / 2) / weight_sum();
    }

    /// The same on all ranks, so that they plan alike.
    [[nodiscard]] Workload workload() const override {
        const std::size_t free = this->free_bytes();
        const std::size_t passing =
            chunks_->are_resident() ? 0 : 2 * chunks_->bytes() + chunks_->largest().size() * sizeof(float);
        const auto all =
            ranks_->each(Workload{chunks_->largest(), Loops::rates(), free - lesser(free, passing), chunks_->count()});
        Workload agreed = all.front();
        for (const Workload& other : all) {
            agreed.samples = other.samples.size() > agreed.samples.size() ? other.samples : agreed.samples;
            agreed.free_bytes = lesser(agreed.free_bytes, other.free_bytes);
            agreed.passes = greater(agreed.passes, other.passes);
        }
        agreed.adds_images = agreed.passes > 1 || all.size() > 1;
        return agreed;
    }

    Image image(const Plan& plan, Signal signal, StageTimer& timer, Progress& progress) override {
        return plan.double_precision ? image_in<double>(plan, signal, {}, timer, progress)
                                     : image_in<float>(plan, signal, {}, timer, progress);
    }

    void predict(const Plan& plan, const Raster& sky, const TakePrediction& take, StageTimer& timer,
                 Progress& progress) override {
        plan.double_precision ? predict_in<double>(plan, sky, take, timer, progress)
                              : predict_in<float>(plan, sky, take, timer, progress);
    }

    Image residual(const Plan& plan, std::span<const Component> model, StageTimer& timer, Progress& progress) override {
        return plan.double_precision ? image_in<double>(plan, Signal::data, model, timer, progress)
                                     : image_in<float>(plan, Signal::data, model, timer, progress);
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
        StageTimer timer;
        return summed<double>(pixels.size(), timer, progress,
                              [&](const SampleView& samples) {
                                  return direct_sum<Loops, double>(samples, weight_sum(),
                                                                   {lattice, chosen.data(), pixels.size()}, progress);
                              })
            .to_host();
    }

    [[nodiscard]] std::size_t peak_bytes() const override {
        return peak_.bytes() + (chunks_->are_resident() ? chunks_->bytes() : 0);
    }

private:
    void cut_chunks(bool frugal) {
        constexpr int weight_and_prediction = 20;
        weighed_.reset();
        chunks_.reset();
        chunks_ = std::make_unique<SampleChunks<Device>>(
            *visibilities_, weight_and_prediction + Loops::rates().sort_bytes_per_sample, frugal);
        is_frugal_ = frugal;
    }

    [[nodiscard]] double weight_sum() const { return weighed_->coverage().weight_sum; }

    /// Imaging is linear, so the `size` pixels that `make(samples)` gives add up over chunks and ranks.
    template <class Real, class Make>
    Buffer<Real, Device> summed(std::size_t size, StageTimer& timer, Progress& progress, Make make) {
        Buffer<Real, Device> total;
        weighed_->for_each(progress, [&](const SampleView& samples, int) {
            if (!chunks_->are_resident()) {
                timer.finish("stream");
            }
            if (Buffer<Real, Device> part = make(samples); total.size() == 0) {
                total = std::move(part);
            } else {
                add_to(total, part);
            }
        });
        if (total.size() == 0) {
            total = Buffer<Real, Device>::zeroed(size);
        }
        if (ranks_->count() > 1) {
            add_up(*ranks_, total);
            timer.finish("ranks");
        }
        return total;
    }

    template <class Real>
    Image image_in(const Plan& plan, Signal signal, std::span<const Component> model, StageTimer& timer,
                   Progress& progress) {
        const Shape shape = plan.image.shape;
        std::size_t kernel_bytes = 0;
        auto pixels = summed<Real>(shape.size(), timer, progress, [&](SampleView samples) {
            Buffer<Complex<float>, Device> left;
            if (!model.empty()) {
                left = residual_samples<Device>(
                    samples, predicted(plan, samples, model_image<Real, Device>(model, shape), timer, progress).data());
                samples.values = left.data();
            }
            samples.values = signal == Signal::data ? samples.values : nullptr;
            if (plan.method == Method::direct) {
                auto sums =
                    direct_sum<Loops, Real>(samples, weight_sum(), {plan.image, nullptr, shape.size()}, progress);
                timer.finish("direct sum");
                return sums;
            }
            const GriddingSetup<Loops, Real> setup(plan, samples, weight_sum(), timer, progress);
            kernel_bytes = setup.kernel_bytes();
            return grid_image(setup);
        });
        return {std::make_shared<DeviceRaster<Real, Device>>(std::move(pixels), shape), kernel_bytes};
    }

    template <class Real>
    Buffer<Complex<Real>, Device> predicted(const Plan& plan, SampleView samples, Buffer<Real, Device> sky,
                                            StageTimer& timer, Progress& progress) {
        require_memory(
            static_cast<double>(plan.grid_bytes() +
                                samples.shape.size() * (2 * sizeof(Real) + Loops::rates().sort_bytes_per_sample)),
            this->free_bytes(), "predicting the samples");
        samples.values = nullptr;
        const GriddingSetup<Loops, Real> setup(plan, samples, 1, timer, progress);
        return predict_samples(setup, std::move(sky), samples.shape.size());
    }

    template <class Real>
    void predict_in(const Plan& plan, const Raster& sky, const TakePrediction& take, StageTimer& timer,
                    Progress& progress) {
        const auto resident = DeviceRaster<Real, Device>::from(sky);
        weighed_->for_each(progress, [&](const SampleView& samples, int first_row) {
            auto pixels = cropped<Device>(resident.data(), sky.shape(), {{}, sky.shape()});
            const auto own = predicted(plan, samples, std::move(pixels), timer, progress).to_host();
            for (std::size_t index = samples.shape.index(first_row, 0); const Complex<Real> value : own) {
                take(index++, {value.re, value.im});
            }
        });
    }

    const Visibilities* visibilities_ = nullptr;
    bool is_frugal_ = false;
    Ranks* ranks_ = &Ranks::alone();
    std::unique_ptr<SampleChunks<Device>> chunks_;
    std::unique_ptr<WeighedSamples<Device>> weighed_;
    PeakMemory<Device> peak_;
};

} // namespace phasor::radio
