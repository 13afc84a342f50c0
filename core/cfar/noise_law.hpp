#pragma once
// Probabilities for independent cells that each sum the powers of `looks` channels of unit Gaussian noise.

#include "core/cfar/rule.hpp"

#include <vector>

namespace phasor::cfar {

struct Estimator {
    Kind kind;
    int cells;
    int rank;
    int looks;
};

/// The alpha that gives this false-alarm probability.
double threshold_factor(const Estimator& estimator, double pfa);

/// The distribution of an estimator's value, as nodes and weights that resolve probabilities down to `pfa`.
class NoiseLaw {
public:
    NoiseLaw(const Estimator& estimator, double pfa);

    [[nodiscard]] double mean() const;
    /// That a noise cell is above alpha times the estimate.
    [[nodiscard]] double exceedance(double alpha) const;
    /// The same for a cell with a target, at each `snr` per channel. One that fluctuates does so in each channel apart.
    [[nodiscard]] std::vector<double> detection(double alpha, const std::vector<double>& snrs, bool fluctuates) const;

private:
    struct Node {
        double value;
        double weight;
    };

    int looks_;
    std::vector<Node> nodes_;
};

} // namespace phasor::cfar
