#pragma once
// The stages of a run, on any device.

#include "core/unwrap/solver/arc_costs.hpp"
#include "core/unwrap/solver/box_filter.hpp"
#include "core/unwrap/solver/flow_solver.hpp"
#include "core/unwrap/solver/forest.hpp"
#include "core/unwrap/solver/quality.hpp"
#include "core/unwrap/solver/unwrapper.hpp"

namespace phasor::unwrap {

/// The input, in a device's memory.
struct InputView {
    Grid grid;
    const float* phase;
    const float* coherence; ///< may be null
};

template <class Device>
Buffer<float, Device> make_guide(const InputView& input, float least_coherence) {
    const Shape shape = input.grid.image;
    Buffer<float, Device> guide(shape.size());
    float* out = guide.data();
    const float* weights = input.coherence != nullptr ? input.coherence : input.phase;
    const float least = input.coherence != nullptr ? least_coherence : -std::numeric_limits<float>::infinity();
    Device::for_each(shape, [=] PHASOR_PORTABLE(int row, int column) {
        const std::size_t index = shape.index(row, column);
        const float turns = wrapped_turns(input.phase[index] * (1 / two_pi));
        out[index] = weights[index] < least ? no_value : turns;
    });
    return guide;
}

/// With no data in the border, and the rest unset.
template <class Device>
Buffer<Sample, Device> bordered_samples(const Grid& grid) {
    Buffer<Sample, Device> samples(grid.size());
    Sample* out = samples.data();
    const Shape shape = grid.bordered();
    Device::for_each_index(greater(shape.rows, shape.columns), [=] PHASOR_PORTABLE(std::size_t index) {
        const auto place = static_cast<int>(index);
        const Sample nothing = Sample::make(0, Sample::no_data);
        if (place < shape.columns) {
            out[place] = out[shape.index(shape.rows - 2, place)] = out[shape.index(shape.rows - 1, place)] = nothing;
        }
        if (place > 0 && place < shape.rows - 2) {
            out[shape.index(place, 0)] = nothing;
        }
    });
    return samples;
}

template <class Device>
void grade_pixels(const InputView& input, const float* guide, const Options& options, const Grader& grader) {
    const Shape shape = input.grid.image;
    const int radius = options.window / 2;
    if (options.quality == Quality::variance && radius == 1) {
        box_filter<Device, true>(guide, shape, radius, DerivativeVariance{grader});
    } else if (options.quality == Quality::variance) {
        box_filter<Device>(guide, shape, radius, DerivativeVariance{grader});
    } else if (options.quality == Quality::correlation) {
        box_filter<Device>(guide, shape, radius, PseudoCorrelation{grader});
    } else if (options.quality == Quality::gradient) {
        box_filter<Device>(guide, shape, radius, MaximumGradient{grader});
    } else {
        Device::for_each(shape, [=] PHASOR_PORTABLE(int row, int column) {
            grader.grade(row, column, guide[shape.index(row, column)], 1 - input.coherence[shape.index(row, column)]);
        });
    }
}

/// Also grades the pixels, by their edges' weights.
template <class Device>
Buffer<Arc, Device> make_arcs(const InputView& input, const float* guide, float looks, const Grader& grader) {
    const Grid grid = input.grid;
    constexpr int mean_radius = 3;
    auto arcs = Buffer<Arc, Device>::zeroed(2 * grid.size());
    Arc* across = arcs.data();
    Arc* down = across + grid.size();
    for (const Pixel step : {Pixel{0, 1}, {1, 0}}) {
        Arc* out = step.row == 0 ? across : down;
        if (input.coherence != nullptr) {
            box_filter<Device>(guide, grid.image, mean_radius, ArcCosts<true>{grid, step, input.coherence, looks, out});
        } else {
            box_filter<Device>(guide, grid.image, mean_radius, ArcCosts<false>{grid, step, nullptr, looks, out});
        }
    }
    Device::for_each(grid.image, [=] PHASOR_PORTABLE(int row, int column) {
        const int weight =
            greater((across + grid.index(row, 0))[column].weight(), (down + grid.index(row, 0))[column].weight());
        grader.grade(row, column, guide[grid.image.index(row, column)],
                     1 - std::sqrt(static_cast<float>(weight) / Arc::most_weight));
    });
    return arcs;
}

struct ResidueLister {
    Grid grid;
    const Arc* arcs;

    template <class Emit>
    PHASOR_PORTABLE void operator()(std::size_t index, const Emit& emit) const {
        const std::size_t corner = index + grid.index(0, 0);
        if (const int charge = residue_at(arcs, grid, corner); charge != 0) {
            emit(Residue{static_cast<Index>(corner), charge});
        }
    }
};

/// The search for paths is serial by nature, so it runs on the host whichever device holds the arcs.
template <class Device>
void solve_flow(const Grid& grid, Buffer<Arc, Device>& arcs, Progress& progress) {
    Buffer<Residue, Device> found(grid.size());
    const std::vector<Residue> residues =
        found.to_host(Device::gather(grid.size() - grid.index(0, 0), found.data(), ResidueLister{grid, arcs.data()}));
    found = {};
    if constexpr (Device::reads_host_memory) {
        balance_residues(grid, arcs.data(), residues, progress);
    } else if (!residues.empty()) {
        Buffer<Arc, Cpu> on_host(arcs.size());
        Device::copy(on_host.data(), arcs.data(), arcs.bytes());
        balance_residues(grid, on_host.data(), residues, progress);
        Device::copy(arcs.data(), on_host.data(), arcs.bytes());
    }
}

/// A finished forest, with the first pixel of each tree.
struct Trees {
    Grid grid;
    const Sample* samples;
    const Link::Word* links;
    Index* firsts; ///< by root

    [[nodiscard]] PHASOR_PORTABLE Link link(std::size_t pixel) const { return Link::from(links[pixel]); }
    /// Few pixels pass this, and each tree's first does.
    [[nodiscard]] PHASOR_PORTABLE bool may_be_first(std::size_t pixel) const {
        return samples[pixel].is_valid() && !samples[pixel - 1].is_valid() &&
               !samples[pixel - grid.stride()].is_valid();
    }
    [[nodiscard]] PHASOR_PORTABLE bool is_first(std::size_t pixel) const {
        return may_be_first(pixel) && firsts[link(pixel).parent] == pixel;
    }
};

template <class Device>
void find_firsts(const Trees& trees) {
    Device::for_each_index(trees.grid.size(), [=] PHASOR_PORTABLE(std::size_t pixel) {
        if (trees.link(pixel).parent == pixel) {
            trees.firsts[pixel] = static_cast<Index>(pixel);
        }
    });
    Device::for_each_index(trees.grid.size(), [=] PHASOR_PORTABLE(std::size_t pixel) {
        if (trees.may_be_first(pixel)) {
            atomic_lower(trees.firsts[trees.link(pixel).parent], static_cast<Index>(pixel));
        }
    });
}

/// The cycles to add to a pixel of the input, which may lie across a wrap from its guide, up to one constant a tree.
PHASOR_PORTABLE inline int cycles_for(const Trees& trees, std::size_t pixel, float phase) {
    return trees.link(pixel).cycles +
           static_cast<int>(std::rint(static_cast<float>(trees.samples[pixel].angle()) / turn - phase * (1 / two_pi)));
}

/// `reference` is 0 for none.
template <class Device>
Buffer<float, Device> integrate(const InputView& input, const Trees& trees, Index reference) {
    const Grid grid = input.grid;
    // By root: the cycles of the pixel that is to keep its wrapped value.
    Buffer<int, Device> offsets(grid.size());
    int* offset = offsets.data();
    Device::for_each_index(grid.size(), [=] PHASOR_PORTABLE(std::size_t pixel) {
        if (trees.is_first(pixel)) {
            const Index root = trees.link(pixel).parent;
            const std::size_t anchor = reference != 0 && trees.link(reference).parent == root ? reference : pixel;
            const Pixel place = grid.bordered().pixel(anchor);
            offset[root] = cycles_for(trees, anchor, input.phase[grid.image.index(place.row - 1, place.column - 1)]);
        }
    });
    Buffer<float, Device> unwrapped(grid.image.size());
    float* out = unwrapped.data();
    Device::for_each(grid.image, [=] PHASOR_PORTABLE(int row, int column) {
        const std::size_t pixel = grid.index(row, column);
        const float phase = input.phase[grid.image.index(row, column)];
        out[grid.image.index(row, column)] =
            trees.samples[pixel].is_valid()
                ? static_cast<float>(phase +
                                     2 * pi * (cycles_for(trees, pixel, phase) - offset[trees.link(pixel).parent]))
                : no_value;
    });
    return unwrapped;
}

} // namespace phasor::unwrap
