#pragma once

// Turns echoes into an image, by chirp scaling or by Stolt mapping. A plan holds every phase, and a back end supplies
// the passes.

#include "core/base/progress.hpp"
#include "core/base/stage_timer.hpp"
#include "core/device/processor.hpp"
#include "core/image/raster.hpp"
#include "core/sar/focusing/plan.hpp"

#include <memory>

namespace phasor::sar {

/// Sums over an image's power |z|^2.
struct PowerSums {
    double power = 0;
    double squares = 0;
    double times_logarithm = 0;

    PHASOR_PORTABLE void merge(const PowerSums& other) {
        power += other.power;
        squares += other.squares;
        times_logarithm += other.times_logarithm;
    }

    [[nodiscard]] double entropy() const { return std::log(power) - times_logarithm / power; }
};

/// Of one image times the conjugate of another.
struct Fringes {
    std::shared_ptr<const Raster> products;
    std::shared_ptr<const Raster> phase; ///< NaN where an image is empty
    std::shared_ptr<const Raster> coherence;
};

/// How the echoes went through the back end, from the way that takes the most memory.
enum class Route : std::uint8_t { resident, in_place, blocks, host, disk };

class Focuser : public Processor {
public:
    /// Makes an array resident, if it fits. It must outlive the focuser.
    virtual void load(std::span<const Complex<float>> values, Shape shape) = 0;
    /// A copy of the array as it was loaded.
    virtual std::shared_ptr<const Raster> loaded() = 0;
    virtual std::shared_ptr<const Raster> focus(const Plan& plan, StageTimer& timer, Progress& progress) = 0;
    /// Chirp scaling takes one array of the padded size, and no other. Needs no `load`, and spoils `echoes` to free
    /// their memory.
    virtual std::shared_ptr<const Raster> focus_in_place(std::span<Complex<float>> echoes, const Plan& plan,
                                                         StageTimer& timer, Progress& progress) = 0;

    // Of an image on this device, or on the host.
    virtual PowerSums power_sums(const Raster& image) = 0;
    /// The mean power of each whole block of `looks`.
    virtual std::shared_ptr<const Raster> multilook(const Raster& image, Shape looks) = 0;

    /// Averages over each whole block of `looks`. The images have one shape, and may be on any device.
    virtual Fringes interfere(const Raster& first, const Raster& second, Shape looks) = 0;

    // Of the last `focus`.
    [[nodiscard]] virtual Route route() const = 0;
    /// With the echoes.
    [[nodiscard]] virtual std::size_t peak_bytes() const = 0;
};

std::unique_ptr<Focuser> make_cpu_focuser();

} // namespace phasor::sar
