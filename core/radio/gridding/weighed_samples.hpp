#pragma once

#include "core/radio/gridding/sample_chunks.hpp"
#include "core/radio/gridding/weighting.hpp"
#include "core/radio/plan/w_profile.hpp"

namespace phasor::radio {

template <class Real, class Device>
void add_up(Ranks& ranks, Buffer<Real, Device>& numbers) {
    if constexpr (Device::reads_host_memory) {
        ranks.add_up(std::span(numbers.data(), numbers.size()));
    } else if (ranks.count() > 1) {
        std::vector<Real> host = numbers.to_host();
        ranks.add_up(host);
        Device::copy(numbers.data(), host.data(), numbers.bytes());
    }
}

/// One in `stride`, at uneven steps that line up with no channel or baseline.
template <class Device>
std::vector<ProbedSample> probe_samples(const SampleView& samples, std::size_t stride) {
    Buffer<ProbedSample, Device> probed(samples.shape.size() / stride);
    ProbedSample* out = probed.data();
    Device::for_each_index(probed.size(), [=] PHASOR_PORTABLE(std::size_t step) {
        const double turns = static_cast<double>(step) * std::numbers::phi;
        const auto within = static_cast<std::size_t>((turns - std::floor(turns)) * static_cast<double>(stride));
        const std::size_t index = step * stride + within;
        const Row& row = samples.rows[index / samples.shape.columns];
        const double scale = samples.inverse_wavelengths[row.first_frequency + index % samples.shape.columns];
        const Complex<float> value = samples.values[index];
        const float weight = samples.weights[index];
        out[step] = {static_cast<float>(row.u * scale), static_cast<float>(row.v * scale),
                     static_cast<float>(row.w * scale), weight > 0 ? weight * std::hypot(value.re, value.im) : 0};
    });
    return probed.to_host();
}

/// Samples under a rule of weighting. Resident ones keep their weights; a chunk gets them anew on each pass.
template <class Device>
class WeighedSamples {
public:
    /// `chunks` must outlive it.
    WeighedSamples(const SampleChunks<Device>& chunks, Ranks& ranks, WeightingRule rule, const SkySurface& tilt,
                   Progress& progress)
        : chunks_(chunks), rule_(std::move(rule)), tilt_(tilt) {
        if (rule_.scheme != Weighting::natural) {
            find_density(ranks, progress);
        }
        chunks_.for_each(progress, [&](const SampleView& samples, int) {
            weights_ = {};
            weights_ = Buffer<float, Device>(samples.shape.size());
            const Coverage own = weigh(samples, weights_.data());
            coverage_.merge(own);
            is_used_.push_back(own.used > 0);
        });
        if (chunks_.are_resident()) {
            density_ = {};
        } else {
            weights_ = {};
        }
        coverage_ = ranks.merged(coverage_);
    }

    /// Of all ranks.
    [[nodiscard]] const Coverage& coverage() const { return coverage_; }

    /// Calls `use(samples, first_row)` for each chunk that has weight.
    void for_each(Progress& progress, const std::function<void(const SampleView&, int)>& use) const {
        chunks_.for_each(progress, [&](SampleView samples, int first_row) {
            if (!is_used_[first_row / chunks_.largest().rows]) {
                return;
            }
            Buffer<float, Device> own;
            if (!chunks_.are_resident()) {
                own = Buffer<float, Device>(samples.shape.size());
                weigh(samples, own.data());
            }
            samples.weights = chunks_.are_resident() ? weights_.data() : own.data();
            use(samples, first_row);
        });
    }

    [[nodiscard]] WProfile w_profile(Ranks& ranks, Progress& progress) const {
        constexpr std::size_t enough = 8192;
        const auto stride = greater<std::size_t>(coverage_.used / enough, 1);
        std::vector<ProbedSample> probed;
        for_each(progress, [&](const SampleView& samples, int) {
            // In pieces, since under a narrow selection nearly all that is probed has no weight.
            constexpr std::size_t at_a_time = 1 << 18;
            const auto rows = static_cast<int>(lesser<std::size_t>(
                divide_up<std::size_t>(at_a_time * stride, samples.shape.columns), samples.shape.rows));
            for (int first = 0; first < samples.shape.rows; first += lesser(rows, samples.shape.rows - first)) {
                const SampleView piece = samples.part(first, lesser(rows, samples.shape.rows - first));
                std::ranges::copy_if(probe_samples<Device>(piece, stride), std::back_inserter(probed),
                                     [](const ProbedSample& sample) { return sample.amplitude > 0; });
            }
        });
        const double field = greater(rule_.size.rows, rule_.size.columns) * rule_.cell;
        return {std::move(probed), static_cast<double>(stride), field, coverage_.w_max, ranks};
    }

private:
    /// `weights` is room for those that the selection leaves.
    SampleView selected(SampleView samples, float* weights) const {
        if (rule_.selection) {
            select_samples<Device>(samples, *rule_.selection, weights);
            samples.weights = weights;
        }
        return samples;
    }

    void find_density(Ranks& ranks, Progress& progress) {
        const DensityGrid grid(rule_);
        require_memory(static_cast<double>(grid.shape.size() * sizeof(double)), free_bytes<Device>(),
                       "weighting an image of this size");
        density_ = Buffer<double, Device>::zeroed(grid.shape.size());
        chunks_.for_each(progress, [&](const SampleView& samples, int) {
            Buffer<float, Device> room(rule_.selection ? samples.shape.size() : 0);
            add_density<Device>(selected(samples, room.data()), grid, density_.data());
        });
        add_up(ranks, density_);
        if (rule_.scheme == Weighting::briggs) {
            factor_ = briggs_factor<Device>(density_.data(), grid.shape, rule_.robust);
        }
    }

    Coverage weigh(const SampleView& samples, float* weights) const { // NOLINT(modernize-use-nodiscard)
        return weigh_samples<Device>(selected(samples, weights), rule_, tilt_, density_.data(), factor_, weights);
    }

    const SampleChunks<Device>& chunks_;
    WeightingRule rule_;
    SkySurface tilt_;
    Buffer<double, Device> density_;
    double factor_ = 1;
    Buffer<float, Device> weights_;
    std::vector<bool> is_used_; ///< by chunk
    Coverage coverage_;
};

} // namespace phasor::radio
