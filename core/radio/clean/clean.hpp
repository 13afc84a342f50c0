#pragma once

// Deconvolution, with the beam and the noise that it needs.

#include "core/image/layer.hpp"
#include "core/radio/clean/beam.hpp"
#include "core/radio/clean/minor_cycle.hpp"
#include "core/radio/gridding/imager.hpp"

namespace phasor::radio {

struct CleanOptions {
    double gain = 0.1;
    double major_gain = 0.8;   ///< the share of the peak that one minor cycle takes
    double threshold = 0;      ///< Jy/beam
    double auto_threshold = 1; ///< deviations of the residual
    double auto_mask = 5;      ///< the same
    int iterations = 200'000;
    int major_cycles = 30;
    double accuracy = 1e-4; ///< that the plan was made for
};

/// Cotton-Schwab CLEAN: minor cycles on the brightest pixels, between exact subtractions from the samples.
class Clean {
public:
    /// How it stood after a major cycle.
    struct Step {
        int iterations;
        double peak; ///< of the residual's size
        double rms;
        double noise; ///< from the median absolute deviation
    };

    /// `imager` must outlive it, and keep the weights that `plan` was made for. Throws an Error if there is no beam.
    Clean(const CleanOptions& options, const Plan& plan, Imager& imager, const Layer& dirty, const Raster& psf,
          const std::optional<Beam>& beam);

    /// Returns false, having done nothing, once it has stopped. One that is cancelled leaves all as it was.
    bool major_cycle(StageTimer& timer, Progress& progress);

    [[nodiscard]] const Layer& residual() const { return residual_; }
    [[nodiscard]] std::shared_ptr<const Raster> restored() const;
    [[nodiscard]] const std::vector<Component>& model() const { return model_; }
    /// From the dirty image on.
    [[nodiscard]] const std::vector<Step>& steps() const { return steps_; }
    /// Why it has stopped with much left, if it has.
    [[nodiscard]] const std::string& shortfall() const { return shortfall_; }

private:
    /// The residual's pixels above `least` that may be cleaned: those that stand out, and those at or beside a seed.
    [[nodiscard]] std::vector<Component> candidates(double least, double mask_level) const;
    [[nodiscard]] bool has_reached_a_limit();
    /// For when it has reached its thresholds.
    [[nodiscard]] bool has_left_much(Progress& progress) const;

    CleanOptions options_;
    Plan plan_;
    Imager& imager_;
    Psf psf_;
    Stamp beam_;
    double finest_; ///< what the plan's own error could make
    double major_gain_;
    int setbacks_ = 0;
    bool has_settled_ = false; ///< a cycle within the mask gained next to nothing
    Layer residual_;
    std::vector<Component> model_; ///< in the order of the pixels
    std::vector<Component> seeds_; ///< the model's pixels that stood out of the noise
    std::optional<double>
        final_noise_; ///< fixed once a cycle has reached the threshold, which would else sink without end
    std::vector<Step> steps_;
    std::string shortfall_;
};

} // namespace phasor::radio
