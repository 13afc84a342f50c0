#include "core/cfar/noise_law.hpp"

#include <algorithm>

namespace phasor::cfar {
namespace {

double log_factorial(double n) {
    int sign = 0;
    return lgamma_r(n + 1, &sign); // std::lgamma writes a global
}

double poisson(int count, double mean) {
    return std::exp(count * std::log(mean) - mean - log_factorial(count));
}

struct Tails {
    double below;
    double above;
};

/// Of the sum of `shape` unit exponentials. The smaller tail is summed, so that it keeps its digits.
Tails gamma_tails(int shape, double x) {
    const bool is_low = x < shape;
    double sum = 0;
    double term = poisson(is_low ? shape : shape - 1, x);
    for (int count = is_low ? shape : shape - 1; term > 1e-17 * sum; count += is_low ? 1 : -1) {
        sum += term;
        term *= is_low ? x / (count + 1) : count / x;
    }
    return is_low ? Tails{sum, 1 - sum} : Tails{1 - sum, sum};
}

/// Solves `log_pfa(alpha) = target` for a falling function, by secants in the logarithm of alpha.
template <class Function>
double solve(const Function& log_pfa, double target, double guess) {
    const auto miss = [&](double x) { return std::log(greater(log_pfa(std::exp(x)), -700.0) / target); };
    double x = std::log(guess);
    double here = miss(x);
    double step = -clamped(here, -1.0, 1.0);
    for (int round = 0; round < 200 && std::abs(step) > 1e-13; ++round) {
        const double next = miss(x + step);
        x += step;
        const double slope = (next - here) / step;
        step = clamped(slope > 1e-9 ? -next / slope : -next, -1.0, 1.0);
        here = next;
    }
    return std::exp(x);
}

/// For one look: the product over i < k of (N - i) / (N - i + alpha), by Newton's method from below.
double ranked_factor(int cells, int rank, double pfa) {
    const double target = -std::log(pfa);
    double alpha = (cells - rank + 1) * std::expm1(target / rank);
    for (double step = alpha; step > 1e-8 * alpha; alpha += step) {
        double product = 1;
        double slope = 0;
        for (int left = cells; left > cells - rank; --left) {
            const double inverse = 1 / (left + alpha);
            product *= left * inverse;
            slope += inverse;
        }
        step = (target + std::log(product)) / slope;
    }
    return alpha;
}

} // namespace

double threshold_factor(const Estimator& estimator, double pfa) {
    const auto [kind, cells, rank, looks] = estimator;
    const double for_one_look = cells * std::expm1(-std::log(pfa) / cells);
    if (looks == 1 && kind == Kind::ca) {
        return for_one_look;
    }
    if (looks == 1 && kind == Kind::os) {
        return ranked_factor(cells, rank, pfa);
    }
    const NoiseLaw law(estimator, pfa);
    return solve([&](double alpha) { return std::log(law.exceedance(alpha)); }, std::log(pfa),
                 (1 + (for_one_look - 1) / std::sqrt(looks) / 2) * looks / law.mean());
}

/// Each estimator is the k-th smallest of n means. The trapezoid rule in the logarithm converges exponentially.
NoiseLaw::NoiseLaw(const Estimator& estimator, double pfa) : looks_(estimator.looks) {
    const int n = estimator.kind == Kind::os ? estimator.cells : estimator.kind == Kind::ca ? 1 : 2;
    const int k = estimator.kind == Kind::os ? estimator.rank : estimator.kind == Kind::go ? 2 : 1;
    const int averaged = estimator.cells / n;
    const int shape = averaged * looks_;
    const double step = lesser(0.6 / std::sqrt(estimator.cells * looks_ + 2.0 * looks_), 0.2);
    const double log_ways = log_factorial(n) - log_factorial(k - 1) - log_factorial(n - k);
    const auto log_weight = [&](int node) {
        const double x = shape * std::exp(node * step);
        const Tails tails = gamma_tails(shape, x);
        return log_ways + (k - 1) * std::log(tails.below + 1e-300) + (n - k) * std::log(tails.above + 1e-300) +
               shape * std::log(x) - x - log_factorial(shape - 1) + std::log(step);
    };
    for (const int direction : {-1, 1}) {
        const double negligible = std::log(1e-14 * (direction < 0 ? pfa : 1));
        double before = -HUGE_VAL;
        for (int node = direction < 0 ? -1 : 0;; node += direction) {
            const double here = log_weight(node);
            if (here > negligible) {
                nodes_.push_back({looks_ * std::exp(node * step), std::exp(here)});
            } else if (here < before) {
                break;
            }
            before = here;
        }
    }
}

double NoiseLaw::mean() const {
    double sum = 0;
    for (const Node& node : nodes_) {
        sum += node.weight * node.value;
    }
    return sum;
}

double NoiseLaw::exceedance(double alpha) const {
    double sum = 0;
    for (const Node& node : nodes_) {
        sum += node.weight * gamma_tails(looks_, alpha * node.value).above;
    }
    return sum;
}

std::vector<double> NoiseLaw::detection(double alpha, const std::vector<double>& snrs, bool fluctuates) const {
    std::vector<double> probabilities;
    if (fluctuates) {
        std::ranges::transform(snrs, std::back_inserter(probabilities),
                               [&](double snr) { return exceedance(alpha / (1 + snr)); });
        return probabilities;
    }
    // A steady target makes the cell a sum of `looks` + j exponentials, with j a Poisson count.
    const auto reach = [](double mean) { return static_cast<int>(mean + 7 * std::sqrt(mean)) + 12; };
    std::vector<double> with_extra{exceedance(alpha)};
    for (const int most = reach(looks_ * std::ranges::max(snrs));
         std::ssize(with_extra) <= most && with_extra.back() < 1 - 1e-9;) {
        double gain = 0;
        const int count = looks_ + static_cast<int>(with_extra.size()) - 1;
        const double log_scale = log_factorial(count);
        for (const Node& node : nodes_) {
            gain += node.weight > 1e-12
                        ? node.weight * std::exp(count * std::log(alpha * node.value) - alpha * node.value - log_scale)
                        : 0;
        }
        with_extra.push_back(with_extra.back() + gain);
    }
    for (const double snr : snrs) {
        double missed = 0;
        for (int extra = 0; extra < std::ssize(with_extra); ++extra) {
            missed += poisson(extra, looks_ * snr) * (1 - with_extra[extra]);
        }
        probabilities.push_back(1 - missed);
    }
    return probabilities;
}

} // namespace phasor::cfar
