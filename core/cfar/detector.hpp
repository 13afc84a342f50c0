#pragma once

#include "core/base/stage_timer.hpp"
#include "core/cfar/chain.hpp"
#include "core/device/processor.hpp"
#include "core/image/raster.hpp"

namespace phasor::cfar {

struct Detection {
    Pixel cell;
    float power;
};

struct Thresholds {
    std::shared_ptr<const Raster> levels;
    std::shared_ptr<const Raster> mask; ///< which costs next to nothing beside them
};

class Detector : public Processor {
public:
    /// On the same device, with no input.
    [[nodiscard]] virtual std::unique_ptr<Detector> another() const = 0;

    /// Makes the input resident. It must outlive the detector. Until `run_chain`, it is taken as the map.
    virtual void load(const HostArray& input) = 0;

    virtual void run_chain(const ChainPlan& plan, StageTimer& timer) = 0;
    /// Of the first channel.
    virtual std::shared_ptr<const Raster> stage(const ChainPlan& plan, Stage stage) = 0;

    // All of these work on the map.
    virtual std::shared_ptr<const Raster> map() = 0;
    virtual std::shared_ptr<const Raster> mask(const Design& design) = 0;
    virtual Thresholds thresholds(const Design& design) = 0;
    virtual std::vector<double> thresholds_at(const Design& design, std::span<const Pixel> cells) = 0;

    /// The `count` cells that are set in a mask of this detector's, in any order.
    virtual std::vector<Detection> detections(const Raster& mask, std::size_t count) = 0;

    /// Starts a run's count of memory.
    virtual void begin() = 0;
    /// With the input.
    [[nodiscard]] virtual std::size_t peak_bytes() const = 0;
};

std::unique_ptr<Detector> make_cpu_detector();

} // namespace phasor::cfar
