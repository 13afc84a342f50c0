#pragma once

// Weighs samples and carries out a plan, from samples to an image and back. The logic is written once, and a back end
// supplies the loops.

#include "core/base/progress.hpp"
#include "core/base/stage_timer.hpp"
#include "core/device/processor.hpp"
#include "core/image/raster.hpp"
#include "core/radio/data/component.hpp"
#include "core/radio/plan/cost_model.hpp"
#include "core/radio/plan/coverage.hpp"
#include "core/radio/plan/w_profile.hpp"

#include <functional>
#include <memory>

namespace phasor::radio {

class Visibilities;

enum class Signal : std::uint8_t { data, psf };

struct Image {
    std::shared_ptr<const Raster> raster;
    std::size_t kernel_bytes = 0;
};

using TakePrediction = std::function<void(std::size_t index, Complex<double> value)>;

/// A back end, as the engine sees it: load, weigh, then image as often as wanted.
class Imager : public Processor {
public:
    /// Makes the samples resident, if they fit. They must outlive the imager. If ranks share them, all make the same
    /// calls.
    virtual void load(const Visibilities& visibilities) = 0;
    /// Holds fewer samples at a time, for an image that needs the room. Weigh again after it.
    virtual void be_frugal(bool frugal) = 0;
    virtual Coverage weigh(const WeightingRule& rule, const SkySurface& tilt, Progress& progress) = 0;
    /// Of the weighed samples.
    virtual WProfile w_profile(Progress& progress) = 0;
    /// The RMS that their image would have if they were all noise.
    virtual double rms_as_noise(Progress& progress) = 0;
    [[nodiscard]] virtual Workload workload() const = 0;

    virtual Image image(const Plan& plan, Signal signal, StageTimer& timer, Progress& progress) = 0;
    // These need a plan that is not the direct sum.

    /// Gives `take` the samples that an image of point sources makes. Those with no weight are zero, or left out.
    virtual void predict(const Plan& plan, const Raster& sky, const TakePrediction& take, StageTimer& timer,
                         Progress& progress) = 0;
    /// The image of the samples less a model's prediction.
    virtual Image residual(const Plan& plan, std::span<const Component> model, StageTimer& timer,
                           Progress& progress) = 0;

    /// Those whose size is above `least`, in any order.
    virtual std::vector<Component> brightest(const Raster& image, float least) = 0;
    virtual std::shared_ptr<const Raster> draw(std::span<const Component> model, Shape shape) = 0;
    virtual std::shared_ptr<const Raster> restore(const Raster& residual, std::span<const Component> model,
                                                  const Stamp& beam) = 0;

    /// The direct sum in double precision.
    virtual std::vector<double> exact_values(const Lattice& lattice, std::span<const Pixel> pixels,
                                             Progress& progress) = 0;

    /// The most memory in use since weighing began, with the samples.
    [[nodiscard]] virtual std::size_t peak_bytes() const = 0;
};

std::unique_ptr<Imager> make_cpu_imager();

} // namespace phasor::radio
