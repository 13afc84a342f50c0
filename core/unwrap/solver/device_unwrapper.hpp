#pragma once

#include "core/formats/arrays/resident_array.hpp"
#include "core/unwrap/solver/flood.hpp"
#include "core/unwrap/solver/goldstein.hpp"
#include "core/unwrap/solver/views.hpp"

#include <string>

namespace phasor::unwrap {

/// The one implementation of Unwrapper.
template <class Device>
class DeviceUnwrapper final : public OnDevice<Unwrapper, Device> {
public:
    void load(const Interferogram& input) override {
        host_ = &input;
        if constexpr (!Device::reads_host_memory) {
            require_room(72); // for the input and either method, or the CPU takes over
        }
        phase_ = ResidentArray<Device>(input.phase);
        coherence_ = input.coherence ? ResidentArray<Device>(*input.coherence) : ResidentArray<Device>();
        input_ = {{input.phase.shape}, phase_.data(), coherence_.data()};
        Device::wait();
    }

    std::shared_ptr<const Raster> unwrap(const Options& options, StageTimer& timer, Progress& progress) override {
        latest_ = {.levels = options.levels};
        if constexpr (Device::reads_host_memory) {
            require_room(options.method == Method::flow ? 62 : 40);
        }
        const PeakMemory<Device> peak;
        const auto finish = [&](const char* stage) {
            Device::wait();
            timer.finish(stage);
            progress.throw_if_cancelled();
        };
        const Grid grid = input_.grid;
        auto guide = make_guide<Device>(input_, options.least_coherence);
        if (options.filter > 0) {
            goldstein_filter<Device>(guide.data(), grid.image, options.filter, progress);
            finish("filter");
        }
        latest_.samples = bordered_samples<Device>(grid);
        const Grader grader{grid, latest_.samples.data(), options.levels};
        std::size_t host_bytes = 0;
        if (options.method == Method::flow) {
            auto arcs = make_arcs<Device>(input_, guide.data(), options.looks, grader);
            guide = {};
            finish("costs");
            const PeakHost on_host;
            solve_flow<Device>(grid, arcs, progress);
            host_bytes = on_host.bytes();
            finish("flow");
            latest_.links = grow_forest<Device>(BalancedEdges{grid, grader.samples, arcs.data()}, progress);
        } else {
            grade_pixels<Device>(input_, guide.data(), options, grader);
            guide = {};
            finish("quality");
            latest_.links = options.method == Method::flood
                                ? flooded(progress)
                                : grow_forest<Device>(QualityEdges{grid, grader.samples, options.levels}, progress);
        }
        finish(options.method == Method::flood ? "flood" : "forest");
        latest_.firsts = Buffer<Index, Device>(grid.size());
        find_firsts<Device>(trees());
        latest_.unwrapped = make_raster(integrate<Device>(input_, trees(), checked_reference(options.reference)),
                                        grid.image, Reading::central);
        finish("integrate");
        peak_bytes_ = peak.bytes() + host_bytes + (host_->coherence ? 2 : 1) * host_->phase.bytes();
        return latest_.unwrapped;
    }

    std::shared_ptr<const Raster> view(View view) override {
        const Shape shape = input_.grid.image;
        switch (view) {
        case View::wrapped: return raster_of<float, Device>(shape, Reading::central, WrappedPhase{input_});
        case View::coherence: return raster_of<float, Device>(shape, Reading::central, Scaled{shape, input_.coherence});
        case View::filtered:
        case View::quality:
            return raster_of<float, Device>(shape, Reading::central,
                                            SamplePart{trees(), view == View::quality ? latest_.levels : 0});
        case View::residues:
            return raster_of<float, Device>(shape, Reading::extreme, ResidueCharge{input_, latest_.unwrapped->data()});
        case View::components: return component_labels<Device>(trees());
        case View::order: return order_of_visit();
        default: break;
        }
        const auto truth =
            ResidentArray<Device>(host_->truth ? *host_->truth : throw Error("there is no truth to compare with"));
        return cycle_errors<Device>({shape, latest_.unwrapped->data(), truth.data(), 0});
    }

    std::shared_ptr<const Raster> converted(float zero, float factor) override {
        return raster_of<float, Device>(input_.grid.image, Reading::central,
                                        Scaled{input_.grid.image, latest_.unwrapped->data(), zero, factor});
    }

    Tally tally() override { return count_flaws<Device>({input_, latest_.unwrapped->data()}, trees()); }

    [[nodiscard]] std::size_t peak_bytes() const override { return peak_bytes_; }

private:
    void require_room(double bytes_per_pixel) const {
        require_memory(bytes_per_pixel * static_cast<double>(host_->phase.shape.size()), this->free_bytes(),
                       "unwrapping an image of this size");
    }

    /// What the flow solver takes on the host, where that is not the device.
    struct NoMemory {
        [[nodiscard]] static std::size_t bytes() { return 0; }
    };
    using PeakHost = std::conditional_t<Device::reads_host_memory, NoMemory, PeakMemory<Cpu>>;

    struct Run {
        int levels = 0;
        Buffer<Sample, Device> samples;
        Buffer<Link::Word, Device> links;
        Buffer<Index, Device> firsts;
        std::vector<Index> order;
        std::shared_ptr<const DeviceRaster<float, Device>> unwrapped;
    };

    Trees trees() { return {input_.grid, latest_.samples.data(), latest_.links.data(), latest_.firsts.data()}; }

    Buffer<Link::Word, Device> flooded(Progress& progress) {
        Flood flood = flood_pixels(input_.grid, latest_.samples.to_host(), latest_.levels, progress);
        latest_.order = std::move(flood.order);
        return Buffer<Link::Word, Device>::copy_of(flood.links);
    }

    std::shared_ptr<const Raster> order_of_visit() {
        const Grid grid = input_.grid;
        std::vector<float> steps(grid.image.size(), no_value);
        for (std::size_t step = 0; step < latest_.order.size(); ++step) {
            const Pixel place = grid.bordered().pixel(latest_.order[step]);
            steps[grid.image.index(place.row - 1, place.column - 1)] = static_cast<float>(step);
        }
        return make_raster(Buffer<float, Device>::copy_of(steps), grid.image, Reading::central);
    }

    Index checked_reference(const std::optional<Pixel>& reference) {
        if (!reference) {
            return 0;
        }
        const std::size_t pixel = input_.grid.index(reference->row, reference->column);
        Sample sample{};
        Device::copy(&sample, latest_.samples.data() + pixel, sizeof sample);
        return sample.is_valid() ? static_cast<Index>(pixel)
                                 : throw UsageError("reference: that pixel has no data, or is masked; choose another");
    }

    const Interferogram* host_ = nullptr;
    ResidentArray<Device> phase_;
    ResidentArray<Device> coherence_;
    InputView input_{};
    Run latest_;
    std::size_t peak_bytes_ = 0;
};

} // namespace phasor::unwrap
