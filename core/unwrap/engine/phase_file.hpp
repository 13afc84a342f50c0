#pragma once

#include "core/unwrap/engine/input.hpp"
#include "core/workbench/settings.hpp"

namespace phasor::unwrap {

/// The input's file as a wrapped phase in radians.
Interferogram read_phase(const Settings& settings, Progress& progress);

/// The choice of `phase-unit` that a file's word for its unit stands for, if any.
std::optional<std::string> angle_unit(std::string_view stated);

double radians_in(std::string_view phase_unit);

/// A real array of `value(pixel)`, in the same frame.
template <class Function>
HostArray from_complex(const HostArray& complex, Function value) {
    HostArray real(complex.shape, false);
    real.frame = complex.frame;
    real.notes = complex.notes;
    Cpu::for_each_index(real.shape.size(),
                        [&](std::size_t index) { real.numbers.data()[index] = value(complex.pairs()[index]); });
    return real;
}

inline std::span<float> numbers_of(HostArray& array) {
    return {array.numbers.data(), array.numbers.size()};
}

} // namespace phasor::unwrap
