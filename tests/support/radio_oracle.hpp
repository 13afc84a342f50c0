#pragma once

// The definitions of docs/radio.md, written as plainly as possible and sharing no code with the engine.

#include "core/radio/data/visibilities.hpp"

#include <complex>

namespace phasor::test {

/// In wavelengths.
struct PlainSample {
    double u;
    double v;
    double w;
    std::complex<double> value;
    double weight;
};

/// The usable samples.
std::vector<PlainSample> plain_samples(const radio::Visibilities& visibilities);

/// Leaves out what is too long for the cell.
std::vector<double> plain_dirty_image(const std::vector<PlainSample>& samples, int size, double cell);

} // namespace phasor::test
