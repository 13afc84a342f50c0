#pragma once

#include "core/cfar/detector.hpp"
#include "core/cfar/device_chain.hpp"
#include "core/cfar/mask_jobs.hpp"
#include "core/cfar/threshold_jobs.hpp"
#include "core/formats/arrays/resident_array.hpp"
#include "core/image/device_raster.hpp"

namespace phasor::cfar {

/// Returns false, having done nothing, if the window is too large for the device's tiles.
template <class Device, class Job>
bool try_tiles(const Job& job) {
    const bool fits = job.scratch_floats() <= Device::most_scratch_floats();
    if (fits) {
        Device::for_each_tile(job.tiling.tiles(), job.scratch_floats(), job);
    }
    return fits;
}

/// Screens neighbours together, if they share enough reference cells to be dismissed by those alone.
template <class Device, class T>
bool try_shared_screen(MaskJob<T> job) {
    constexpr int width = 5; // odd, so that a warp's reads fall in different banks
    const Stencil& stencil = job.rule.stencil;
    const Stencil shared = stencil.shared_by(width);
    if (stencil.spacing.column > 1 || shared.reach.column <= shared.guard.column ||
        2 * shared.cells() < 5 * (stencil.cells() - job.rule.whole.rank)) {
        return false;
    }
    job.tiling.tile.columns = width * (stencil.reach.row == 0 ? 64 : 32);

    return try_tiles<Device>(RankedMaskJob<T, width>{job});
}

template <class Device, class T>
void fill_mask(const MapView<T>& map, const Rule& rule, std::uint8_t* mask) {
    const MaskJob<T> job{Tiling<T>::suiting(map, rule.stencil.halo()), rule, mask};
    if constexpr (!Device::reads_host_memory) { // a CPU's lanes must lie side by side
        if (rule.kind == Kind::os && try_shared_screen<Device>(job)) {
            return;
        }
    }
    if (!(rule.kind == Kind::os ? try_tiles<Device>(RankedMaskJob<T, 1>{job})
                                : try_tiles<Device>(MeanMaskJob<T>{job}))) {
        Device::for_each_index(map.shape.size(), [=] PHASOR_PORTABLE(std::size_t index) {
            mask[index] = is_detected(MapCells<T>{map, map.shape.pixel(index)}, rule) ? 1 : 0;
        });
    }
}

template <class Device, class T>
void fill_thresholds_at(const MapView<T>& map, const Rule& rule, const Pixel* cells, int count, double* out) {
    Device::for_each_task(count, [=] PHASOR_PORTABLE(int index) {
        out[index] = thresholds_of<1>(MapCells<T>{map, cells[index]}, rule)[0];
    });
}

template <class Device, class T>
void fill_thresholds(const MapView<T>& map, const Rule& rule, float* out, std::uint8_t* mask) {
    const ThresholdJob<T> job{Tiling<T>::suiting(map, rule.stencil.halo()), rule, out, mask};
    const bool sorts = rule.kind == Kind::os && rule.stencil.cells() <= SortingJob<T>::most_cells;
    if (!(sorts ? try_tiles<Device>(SortingJob<T>(job)) : try_tiles<Device>(job))) {
        Device::for_each_index(map.shape.size(), [=] PHASOR_PORTABLE(std::size_t index) {
            const MapCells<T> cells{map, map.shape.pixel(index)};
            const double threshold = thresholds_of<1>(cells, rule)[0];
            out[index] = static_cast<float>(threshold);
            mask[index] = cells(0, 0, 0) > threshold ? 1 : 0;
        });
    }
}

/// In each row, clears the cells at the weaker end for as long as they fall away from the stronger end.
template <class Device, class T>
// NOLINTNEXTLINE(readability-non-const-parameter): the loop writes through it
void clear_wrapped_lobes(const MapView<T>& map, std::uint8_t* mask) {
    Device::for_each_index(map.shape.rows, [=] PHASOR_PORTABLE(std::size_t index) {
        const auto row = static_cast<int>(index);
        const int last = map.shape.columns - 1;
        const int step = map(row, last) < map(row, 0) ? -1 : 1;
        float before = greater(map(row, 0), map(row, last));
        for (int column = step < 0 ? last : 0; map(row, column) < before; column += step) { // the stronger end stops it
            mask[map.shape.index(row, column)] = 0;
            before = map(row, column);
        }
    });
}

template <class Device, class T>
std::vector<Detection> listed(const MapView<T>& map, const std::uint8_t* mask, std::size_t count) {
    Buffer<Detection, Device> found(count);
    auto used = Buffer<unsigned long long, Device>::zeroed(1);
    Detection* out = found.data();
    unsigned long long* next = used.data();
    const std::size_t size = map.shape.size();
    constexpr std::size_t run = 32; // nearly all are empty
    Device::for_each_index(divide_up(size, run), [=] PHASOR_PORTABLE(std::size_t index) {
        const std::size_t first = index * run;
        const auto* words = reinterpret_cast<const std::uint64_t*>(mask + first);
        if (first + run <= size && (words[0] | words[1] | words[2] | words[3]) == 0) {
            return;
        }
        for (std::size_t cell = first; cell < lesser(first + run, size); ++cell) {
            if (mask[cell] != 0) {
                out[atomic_add(*next, 1ULL)] = {map.shape.pixel(cell), map.value(map.cells[cell])};
            }
        }
    });
    return found.to_host();
}

/// The one implementation of Detector.
template <class Device>
class DeviceDetector final : public OnDevice<Detector, Device> {
public:
    [[nodiscard]] std::unique_ptr<Detector> another() const override { return std::make_unique<DeviceDetector>(); }

    void load(const HostArray& input) override {
        input_ = ResidentArray<Device>(input);
        host_ = &input;
        Device::wait();
    }

    void begin() override {
        chain_map_.reset();
        peak_.emplace();
    }

    void run_chain(const ChainPlan& plan, StageTimer& timer) override {
        const auto finish = [&](const char* stage) {
            Device::wait();
            timer.finish(stage);
        };
        auto lines = range_lines<Device>(plan, samples(), host_->shape);
        finish("range");
        lines = cancelled_lines<Device>(plan, lines.data(), plan.doppler_window);
        chain_map_ = make_raster(doppler_powers<Device>(plan, lines.data()), plan.map, Reading::decibels);
        finish("Doppler");
    }

    std::shared_ptr<const Raster> stage(const ChainPlan& plan, Stage stage) override {
        const auto first_channel = [&](const Complex<float>* lines, int length, Shape shape) {
            auto pixels = cropped<Device>(lines, {shape.rows, plan.channels * length}, {{}, shape});
            Device::wait();
            return make_raster(std::move(pixels), shape, Reading::decibels);
        };
        if (stage == Stage::raw) {
            return first_channel(samples(), host_->shape.columns, {plan.map.rows, host_->shape.columns});
        }
        const auto lines = range_lines<Device>(plan, samples(), host_->shape);
        if (stage == Stage::range) {
            return first_channel(lines.data(), plan.line_length, plan.map);
        }
        const std::vector<float> flat(plan.doppler_window.size(), 1);
        return first_channel(cancelled_lines<Device>(plan, lines.data(), flat).data(), plan.map.columns,
                             {static_cast<int>(flat.size()), plan.map.columns});
    }

    std::shared_ptr<const Raster> map() override {
        if (chain_map_) {
            return chain_map_;
        }
        return with_map(true,
                        [](const auto& view) { return raster_of<float, Device>(view.shape, Reading::decibels, view); });
    }

    std::shared_ptr<const Raster> mask(const Design& design) override {
        const Resident<Factor, Device> factors(design.partial);
        return with_map(design.stencil.wraps, [&](const auto& view) {
            Buffer<std::uint8_t, Device> cells(view.shape.size());
            fill_mask<Device>(view, design.rule(factors.data()), cells.data());
            if (design.range_wraps) {
                clear_wrapped_lobes<Device>(view, cells.data());
            }
            Device::wait();
            return make_raster(std::move(cells), view.shape, Reading::largest);
        });
    }

    Thresholds thresholds(const Design& design) override {
        const Resident<Factor, Device> factors(design.partial);
        return with_map(design.stencil.wraps, [&](const auto& view) {
            Buffer<float, Device> cells(view.shape.size());
            Buffer<std::uint8_t, Device> mask(view.shape.size());
            fill_thresholds<Device>(view, design.rule(factors.data()), cells.data(), mask.data());
            if (design.range_wraps) {
                clear_wrapped_lobes<Device>(view, mask.data());
            }
            Device::wait();
            return Thresholds{make_raster(std::move(cells), view.shape, Reading::decibels),
                              make_raster(std::move(mask), view.shape, Reading::largest)};
        });
    }

    std::vector<double> thresholds_at(const Design& design, std::span<const Pixel> cells) override {
        const Resident<Factor, Device> factors(design.partial);
        const Resident<Pixel, Device> places(cells);
        Buffer<double, Device> values(cells.size());
        with_map(design.stencil.wraps, [&](const auto& view) {
            fill_thresholds_at<Device>(view, design.rule(factors.data()), places.data(), static_cast<int>(cells.size()),
                                       values.data());
        });
        return values.to_host();
    }

    std::vector<Detection> detections(const Raster& mask, std::size_t count) override {
        return with_map(
            true, [&](const auto& view) { return listed<Device>(view, pixels_in<std::uint8_t, Device>(mask), count); });
    }

    [[nodiscard]] std::size_t peak_bytes() const override {
        return (peak_ ? peak_->bytes() : 0) + (host_ != nullptr ? host_->bytes() : 0);
    }

private:
    [[nodiscard]] const Complex<float>* samples() const {
        return reinterpret_cast<const Complex<float>*>(input_.data());
    }

    template <class Use>
    auto with_map(bool wraps, const Use& use) {
        if (chain_map_) {
            return use(MapView<float>{chain_map_->data(), chain_map_->shape(), wraps});
        }
        return host_->is_complex ? use(MapView<Complex<float>>{samples(), host_->shape, wraps})
                                 : use(MapView<float>{input_.data(), host_->shape, wraps});
    }

    const HostArray* host_ = nullptr;
    ResidentArray<Device> input_;
    std::shared_ptr<const DeviceRaster<float, Device>> chain_map_;
    std::optional<PeakMemory<Device>> peak_;
};

} // namespace phasor::cfar
