#pragma once
// The layers and counts that follow from a finished run.

#include "core/image/device_raster.hpp"
#include "core/unwrap/solver/steps.hpp"

namespace phasor::unwrap {

struct Scaled {
    Shape shape;
    const float* values;
    float zero = 0;
    float factor = 1;

    PHASOR_PORTABLE float operator()(int row, int column) const {
        return (values[shape.index(row, column)] - zero) * factor;
    }
};

struct WrappedPhase {
    InputView input;

    PHASOR_PORTABLE float operator()(int row, int column) const {
        const float phase = input.phase[input.grid.image.index(row, column)];
        return phase - two_pi * std::rint(phase / two_pi);
    }
};

/// The guide's phase, or with `levels` its quality.
struct SamplePart {
    Trees trees;
    int levels;

    PHASOR_PORTABLE float operator()(int row, int column) const {
        const Sample sample = trees.samples[trees.grid.index(row, column)];
        const float value = levels > 0 ? 1 - static_cast<float>(sample.level()) / static_cast<float>(levels - 1)
                                       : static_cast<float>(sample.angle()) * (two_pi / turn);
        return sample.is_valid() ? value : no_value;
    }
};

/// Of the input, in the square that a pixel forms with those after it.
struct ResidueCharge {
    InputView input;
    const float* unwrapped; ///< tells which pixels took part

    PHASOR_PORTABLE float operator()(int row, int column) const {
        const Shape shape = input.grid.image;
        const std::size_t first = shape.index(row, column);
        if (!shape.holds(row + 1, column + 1)) {
            return 0 * unwrapped[first];
        }
        const Lanes<std::size_t, 4> around{{first, first + 1, first + 1 + shape.columns, first + shape.columns}};
        float sum = 0;
        for (int side = 0; side < 4; ++side) {
            sum += wrapped_turns((input.phase[around[(side + 1) % 4]] - input.phase[around[side]]) / two_pi) +
                   0 * unwrapped[around[side]];
        }
        return or_zero(std::rint(sum)) + 0 * unwrapped[first];
    }
};

struct CycleError {
    Shape shape;
    const float* unwrapped;
    const float* truth;
    float commonest;

    PHASOR_PORTABLE float operator()(int row, int column) const {
        const std::size_t index = shape.index(row, column);
        return std::rint((unwrapped[index] - truth[index]) / two_pi) - commonest + 0.0F;
    }
};

/// From 1, in the order of the components' first pixels; 0 for no data.
struct ComponentLabel {
    Trees trees;
    const Index* sorted_firsts;
    int count;

    PHASOR_PORTABLE std::int32_t operator()(int row, int column) const {
        const std::size_t pixel = trees.grid.index(row, column);
        if (!trees.samples[pixel].is_valid()) {
            return 0;
        }
        const Index first = trees.firsts[trees.link(pixel).parent];
        int low = 0;
        for (int high = count - 1; low < high;) {
            const int middle = (low + high) / 2;
            low = sorted_firsts[middle] < first ? middle + 1 : low;
            high = sorted_firsts[middle] < first ? high : middle;
        }
        return low + 1;
    }
};

struct FirstLister {
    Trees trees;

    template <class Emit>
    PHASOR_PORTABLE void operator()(std::size_t pixel, const Emit& emit) const {
        if (trees.is_first(pixel)) {
            emit(static_cast<Index>(pixel));
        }
    }
};

template <class Device>
std::shared_ptr<const Raster> component_labels(const Trees& trees) {
    Buffer<Index, Device> found(trees.grid.size() / 2 + 1);
    std::vector<Index> firsts = found.to_host(Device::gather(trees.grid.size(), found.data(), FirstLister{trees}));
    std::ranges::sort(firsts);
    const Resident<Index, Device> sorted(firsts);
    return raster_of<std::int32_t, Device>(trees.grid.image, Reading::central,
                                           ComponentLabel{trees, sorted.data(), static_cast<int>(firsts.size())});
}

template <class Device>
std::shared_ptr<const Raster> cycle_errors(CycleError error) {
    const std::vector<float> sample =
        raster_of<float, Device>(error.shape, Reading::central, error)->sorted_sample(1 << 16);
    std::size_t most = 0;
    for (auto next = sample.begin(); next != sample.end();) {
        const auto equals = std::ranges::equal_range(sample, *next);
        error.commonest = equals.size() > most ? *next : error.commonest;
        most = greater(most, equals.size());
        next = equals.end();
    }
    return raster_of<float, Device>(error.shape, Reading::extreme, error);
}

template <class Device>
Tally count_flaws(const ResidueCharge& charge, const Trees& trees) {
    const Shape shape = trees.grid.image;
    return Device::template reduce<Tally>(shape, [=] PHASOR_PORTABLE(Tally & tally, int row, int column) {
        const float* here = charge.unwrapped + shape.index(row, column);
        constexpr float half_cycle = two_pi / 2 + 1e-3F; // large phases are rounded
        tally.residues += std::abs(charge(row, column)) > 0.5F ? 1 : 0;
        tally.discontinuities += column + 1 < shape.columns && std::abs(here[1] - *here) > half_cycle ? 1 : 0;
        tally.discontinuities += row + 1 < shape.rows && std::abs(here[shape.columns] - *here) > half_cycle ? 1 : 0;
        tally.components += trees.is_first(trees.grid.index(row, column)) ? 1 : 0;
    });
}

} // namespace phasor::unwrap
