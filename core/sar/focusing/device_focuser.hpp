#pragma once

#include "core/device/cpu.hpp"
#include "core/image/device_raster.hpp"
#include "core/sar/focusing/block_passes.hpp"
#include "core/sar/focusing/focuser.hpp"
#include "core/sar/focusing/fringes.hpp"
#include "core/sar/focusing/stolt_passes.hpp"

namespace phasor::sar {

/// The one implementation of Focuser. A back end instantiates it with its Loops (see passes.hpp).
template <class Loops>
class DeviceFocuser final : public OnDevice<Focuser, typename Loops::Device> {
    using Device = typename Loops::Device;
    using Array = Buffer<Complex<float>, Device>;

public:
    void load(std::span<const Complex<float>> values, Shape shape) override {
        input_ = {};
        host_ = values;
        shape_ = shape;
        if (Device::reads_host_memory ? !is_on_disk(values.data()) : fits(2 * values.size())) {
            input_ = Resident<Complex<float>, Device>(values);
        }
        Device::wait();
    }

    std::shared_ptr<const Raster> loaded() override {
        if (input_.data() != nullptr && fits(host_.size())) {
            return make_raster(cropped<Device>(input_.data(), shape_, {{}, shape_}), shape_, Reading::decibels);
        }
        return raster_of_block(host_.data(), shape_.columns, shape_);
    }

    std::shared_ptr<const Raster> focus(const Plan& plan, StageTimer& timer, Progress& progress) override {
        if (plan.stolt) {
            return focus_by_stolt(host_, plan, timer, progress);
        }
        const bool crops = plan.padded.columns != plan.image.columns || plan.bursts.size() > 1;
        const std::size_t needed = plan.padded.size() + (crops ? plan.image.size() : 0);
        if (input_.data() == nullptr && fits(needed + (Device::reads_host_memory ? 0 : host_.size()))) {
            load(host_, shape_); // there is room again
        }
        if (input_.data() == nullptr || !fits(needed)) {
            return focus_from_host(host_.data(), plan, timer, progress, [](std::size_t) {});
        }
        route_ = Route::resident;
        const PeakMemory<Device> peak;
        Passes<Loops> passes(plan, timer, progress);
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
        if (plan.stolt) {
            return focus_by_stolt(echoes, plan, timer, progress);
        }
        return focus_from_host(echoes.data(), plan, timer, progress,
                               [&](std::size_t moved) { Cpu::discard(echoes.data(), moved * sizeof(Complex<float>)); });
    }

    PowerSums power_sums(const Raster& image) override {
        if (!Device::reads_host_memory && !is_here(image)) {
            return make_cpu_focuser()->power_sums(image);
        }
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
        if (!Device::reads_host_memory && !is_here(image)) {
            return make_cpu_focuser()->multilook(image, looks);
        }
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

    [[nodiscard]] Route route() const override { return route_; }
    [[nodiscard]] std::size_t peak_bytes() const override { return peak_bytes_; }

private:
    /// What does not fit a card goes to the CPU, whose arrays can lie on disk.
    std::shared_ptr<const Raster> focus_by_stolt(std::span<const Complex<float>> echoes, const Plan& plan,
                                                 StageTimer& timer, Progress& progress) {
        const bool is_resident = input_.data() != nullptr && echoes.data() == host_.data();
        if (!Device::reads_host_memory &&
            !fits(StoltPasses<Loops>::most_values(plan) + (is_resident ? 0 : echoes.size()))) {
            const auto cpu = make_cpu_focuser();
            cpu->load(echoes, {plan.input.rows * static_cast<int>(plan.bursts.size()), plan.input.columns});
            auto image = cpu->focus(plan, timer, progress);
            route_ = cpu->route() == Route::disk ? Route::disk : Route::host;
            peak_bytes_ = cpu->peak_bytes();
            return image;
        }
        const PeakMemory<Device> peak;
        using Echoes = Resident<Complex<float>, Device>;
        const Echoes moved = is_resident ? Echoes() : Echoes(echoes);
        StoltPasses<Loops> passes(plan, timer, progress);
        Array image = passes.run(is_resident ? input_.data() : moved.data());
        route_ = passes.has_used_disk() ? Route::disk : Route::resident;
        peak_bytes_ = peak.bytes() + (is_resident ? echoes.size_bytes() : 0);
        return make_raster(std::move(image), plan.image, Reading::decibels);
    }

    /// In one array on the device, or else in blocks. It tells `moved` how many of the echoes it is done with.
    std::shared_ptr<const Raster> focus_from_host(const Complex<float>* echoes, const Plan& plan, StageTimer& timer,
                                                  Progress& progress, const std::function<void(std::size_t)>& moved) {
        input_ = {};
        const Shape piece{divide_up(plan.input.rows, 32), plan.input.columns};
        const PeakMemory<Device> peak;
        if (plan.bursts.size() > 1 || plan.padded.rows < plan.input.rows || !fits(plan.padded.size() + piece.size())) {
            route_ = Route::blocks;
            auto image = BlockPasses<Loops>(plan, timer, progress).run(echoes);
            peak_bytes_ = peak.bytes();
            return host_raster(std::move(image), plan.image, Reading::decibels);
        }
        route_ = Route::in_place;
        Passes<Loops> passes(plan, timer, progress);
        Array staging(piece.size());
        Complex<float>* work = passes.work.data();
        for (int row = 0; row < plan.input.rows; row += piece.rows) {
            const Shape part{lesser(piece.rows, plan.input.rows - row), piece.columns};
            Device::send(staging.data(), &echoes[plan.input.index(row, 0)], part.size() * sizeof(Complex<float>));
            copy_block<Device>(work + plan.padded.index(row, 0), plan.padded.columns, staging.data(), part.columns,
                               part);
            moved(plan.input.index(row + part.rows, 0));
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

    /// With room for the transforms' scratch memory.
    [[nodiscard]] bool fits(std::size_t values) const {
        const auto scratch = greater<std::size_t>(values / 8, Device::reads_host_memory ? 0 : 2 << 20);
        return (values + scratch) * sizeof(Complex<float>) <= this->free_bytes();
    }

    static bool is_here(const Raster& image) {
        return dynamic_cast<const DeviceRaster<Complex<float>, Device>*>(&image) != nullptr;
    }

    std::span<const Complex<float>> host_;
    Route route_ = Route::resident;
    Resident<Complex<float>, Device> input_;
    Shape shape_;
    std::size_t peak_bytes_ = 0;
};

} // namespace phasor::sar
