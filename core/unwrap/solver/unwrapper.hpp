#pragma once

// Adds whole cycles to a wrapped phase, by minimum-cost flow or in the order of quality.

#include "core/base/stage_timer.hpp"
#include "core/device/processor.hpp"
#include "core/image/raster.hpp"
#include "core/unwrap/solver/interferogram.hpp"

namespace phasor::unwrap {

// Both in the order of their parameters' choices.
enum class Method : std::uint8_t { flow, quality, flood };
enum class Quality : std::uint8_t { variance, correlation, gradient, coherence };

struct Options {
    Method method = Method::flow;
    Quality quality = Quality::variance;
    int window = 3;
    int levels = 1000;
    float looks = 1;
    float filter = 0; ///< Goldstein's exponent
    float least_coherence = 0;
    std::optional<Pixel> reference; ///< keeps its wrapped value. Without one, each component's first pixel does
};

enum class View : std::uint8_t { wrapped, filtered, coherence, quality, residues, components, order, cycle_errors };

struct Tally {
    std::size_t residues = 0;
    std::size_t discontinuities = 0; ///< neighbours more than half a cycle apart
    std::size_t components = 0;

    PHASOR_PORTABLE void merge(const Tally& other) {
        residues += other.residues;
        discontinuities += other.discontinuities;
        components += other.components;
    }
};

class Unwrapper : public Processor {
public:
    /// Makes the input resident. It must outlive the unwrapper.
    virtual void load(const Interferogram& input) = 0;

    /// The input plus whole cycles, in radians.
    virtual std::shared_ptr<const Raster> unwrap(const Options& options, StageTimer& timer, Progress& progress) = 0;

    // Of the latest `unwrap`.
    /// Cycle errors count from the commonest.
    virtual std::shared_ptr<const Raster> view(View view) = 0;
    /// (phase - zero) x factor.
    virtual std::shared_ptr<const Raster> converted(float zero, float factor) = 0;
    virtual Tally tally() = 0;
    /// With the input.
    [[nodiscard]] virtual std::size_t peak_bytes() const = 0;
};

std::unique_ptr<Unwrapper> make_cpu_unwrapper();

} // namespace phasor::unwrap
