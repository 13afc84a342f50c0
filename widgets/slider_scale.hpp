#pragma once

#include "core/workbench/parameter.hpp"

namespace phasor {

/// Maps a slider's positions to a parameter's values, logarithmically if they span decades.
class SliderScale {
public:
    /// `anchor` is the value that a relative slider is centred on.
    explicit SliderScale(const Parameter& parameter, double anchor = 1);

    [[nodiscard]] int steps() const { return steps_; }
    [[nodiscard]] int position(double value) const;
    /// A round value that the parameter allows, as a user would type it.
    [[nodiscard]] std::string text(int position) const;

private:
    [[nodiscard]] double straightened(double value) const;

    const Parameter* parameter_;
    Range range_;
    bool logarithmic_;
    int steps_ = 200;
};

} // namespace phasor
