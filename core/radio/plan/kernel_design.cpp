#include "core/radio/plan/kernel_design.hpp"

#include "core/base/least_squares.hpp"

#include <algorithm>
#include <map>
#include <mutex>

namespace phasor::radio {
namespace {

/// In (-1/2, 1/2), rising.
double chebyshev_node(int index, int count) {
    return -0.5 * std::cos(pi * (index + 0.5) / count);
}

/// The same with both ends.
double lobatto_node(int index, int count) {
    return -0.5 * std::cos(pi * index / (count - 1));
}

double node_of(const KernelSpec& spec, int tap) {
    switch (spec.kind) {
    case KernelKind::chebyshev: return chebyshev_node(tap, spec.support);
    case KernelKind::lobatto: return lobatto_node(tap, spec.support);
    default: return tap - (spec.support - 1) / 2.0;
    }
}

/// The polynomial through `values` at the Chebyshev nodes, highest power first.
Column interpolating_polynomial(Column values) {
    const auto count = static_cast<int>(values.size());
    Column nodes;
    for (int i = 0; i < count; ++i) {
        nodes.push_back(chebyshev_node(i, count));
    }
    for (int order = 1; order < count; ++order) { // Newton's divided differences
        for (int i = count - 1; i >= order; --i) {
            values[i] = (values[i] - values[i - 1]) / (nodes[i] - nodes[i - order]);
        }
    }
    for (int order = count - 2; order >= 0; --order) { // multiplied out
        for (int i = order; i < count - 1; ++i) {
            values[i] -= nodes[order] * values[i + 1];
        }
    }
    std::ranges::reverse(values);
    return values;
}

/// The transform of a Kaiser-Bessel window. The factors on its width gave the least error in a scan.
Taper kaiser_bessel_taper(int support, double band) {
    const double beta = pi * support * (1 - band) * (support <= 4 ? 0.87 : 0.945);
    const auto transform = [&](double x) {
        const double z = std::sqrt(beta * beta - std::pow(pi * support * x, 2));
        return std::sinh(z) / z;
    };
    Column values;
    for (int i = 0; i < Taper::terms; ++i) {
        values.push_back(transform(band * std::sqrt(chebyshev_node(i, Taper::terms) + 0.5)) / transform(0));
    }
    Taper taper{.inverse_band = 1 / band};
    std::ranges::copy(interpolating_polynomial(values), taper.coefficients.begin());
    return taper;
}

/// The real and imaginary parts of exp(-2 pi i position x) at each x.
Column wave(double position, const Column& xs) {
    Column parts;
    parts.reserve(2 * xs.size() + max_support);
    for (const double x : xs) {
        const Complex<double> value = unit_phasor<double>(-position * x);
        parts.insert(parts.end(), {value.re, value.im});
    }
    return parts;
}

/// The design's equations, sampled over the band.
class Fit {
public:
    /// The equations at the band's edge count `edge_weight` times.
    Fit(const KernelDesign& design, double band, double edge_weight) : edge_weight_(edge_weight) {
        const int count = design.kernel.support + 6;
        for (int i = 0; i < count; ++i) {
            xs_.push_back(band * std::cos(pi * i / (2 * count - 1)));
        }
        for (const double node : design.nodes) {
            Column& tap = taps_.emplace_back(wave(node, xs_));
            for (std::size_t i = 0; i < tap.size(); ++i) {
                tap[i] /= design.taper(xs_[i / 2]);
            }
        }
    }

    void solve(Kernel<double>& kernel, int terms) const {
        // A trace of damping keeps the weights bounded where the band is too narrow to tell the taps apart.
        const std::size_t equations = 2 * xs_.size();
        std::vector<Column> basis = taps_;
        for (std::size_t tap = 0; tap < basis.size(); ++tap) {
            basis[tap].resize(equations + basis.size());
            basis[tap][equations + tap] = 1e-13;
            weigh_edge(basis[tap]);
        }
        std::vector<Column> targets;
        for (int term = 0; term < terms; ++term) {
            targets.emplace_back(wave(chebyshev_node(term, terms), xs_)).resize(equations + basis.size());
            weigh_edge(targets.back());
        }
        const std::vector<Column> weights = solve_least_squares(std::move(basis), std::move(targets));
        kernel.terms = terms;
        for (int tap = 0; tap < kernel.support; ++tap) {
            Column values;
            for (const Column& at_offset : weights) {
                values.push_back(at_offset[tap]);
            }
            const Column polynomial = interpolating_polynomial(values);
            for (int term = 0; term < terms; ++term) {
                kernel.coefficients[term][tap] = polynomial[term];
            }
        }
    }

    /// At each x.
    [[nodiscard]] Column squared_misses(const Kernel<double>& kernel, double offset) const {
        Column miss = wave(offset, xs_);
        for (int tap = 0; tap < kernel.support; ++tap) {
            const double weight = kernel.weight(tap, offset);
            for (std::size_t part = 0; part < miss.size(); ++part) {
                miss[part] -= weight * taps_[tap][part];
            }
        }
        Column squares(xs_.size());
        for (std::size_t part = 0; part < miss.size(); ++part) {
            squares[part / 2] += miss[part] * miss[part];
        }
        return squares;
    }

    /// Tries the finished polynomials at offsets that they were not fitted to.
    [[nodiscard]] KernelLimits measure(const KernelDesign& design) const {
        const Kernel<double>& kernel = design.kernel;
        const int offsets = kernel.terms + 3;
        Column squared_errors(xs_.size());
        double squared_weights = 0;
        for (int i = 0; i < offsets; ++i) {
            const double offset = lobatto_node(i, offsets);
            for (int tap = 0; tap < kernel.support; ++tap) {
                squared_weights += std::pow(kernel.weight(tap, offset), 2);
            }
            std::ranges::transform(squared_errors, squared_misses(kernel, offset), squared_errors.begin(), std::plus());
        }
        double squared_terms = 0; // at the interval's end, where they are largest
        for (int term = 0; term < kernel.terms; ++term) {
            squared_terms /= 4;
            for (const double coefficient : kernel.coefficients[term]) {
                squared_terms += coefficient * coefficient;
            }
        }
        return {std::sqrt(std::ranges::max(squared_errors) / offsets),
                std::sqrt(squared_weights / offsets) / design.taper(xs_.front()), std::sqrt(squared_terms)};
    }

private:
    void weigh_edge(Column& parts) const {
        parts[0] *= edge_weight_;
        parts[1] *= edge_weight_;
    }

    double edge_weight_;
    Column xs_; ///< falling from the band's edge; the other half follows by symmetry
    std::vector<Column> taps_;
};

/// How many terms follow a wave at the band's edge to within `error`, by Chebyshev's bound.
int terms_for(double band, double error) {
    int terms = 1;
    for (double bound = pi * band; bound > error && terms < max_kernel_terms; bound *= pi * band / 2 / terms) {
        ++terms;
    }
    return terms;
}

/// What kernels achieve depends on nothing else, so the planner's searches fill one table for each `measure`.
template <class Measure>
const auto& remembered(const KernelSpec& spec, Measure measure) {
    static std::mutex mutex;
    static std::map<KernelSpec, decltype(measure())> table;
    const std::scoped_lock lock(mutex);
    auto entry = table.find(spec);
    if (entry == table.end()) {
        entry = table.emplace(spec, measure()).first;
    }
    return entry->second;
}

} // namespace

KernelDesign design_kernel(const KernelSpec& spec) {
    KernelDesign design;
    design.kernel.support = spec.support;
    if (spec.kind == KernelKind::truncating) {
        design.kernel.terms = 1;
        design.kernel.coefficients[0][0] = 1;
        design.nodes = {-0.5};
        return design;
    }
    for (int tap = 0; tap < spec.support; ++tap) {
        design.nodes.push_back(node_of(spec, tap));
    }
    if (spec.kind == KernelKind::tapered && spec.support > 1 && spec.band > 0) {
        design.taper = kaiser_bessel_taper(spec.support, spec.band);
    }
    // The first pass finds the error that the taps allow; the second keeps only the terms which that error merits.
    const double edge_weight = spec.is_exact_at_edge ? 100 : 1;
    const Fit fit(design, spec.band, edge_weight);
    fit.solve(design.kernel, terms_for(spec.band, 1e-14));
    fit.solve(design.kernel, terms_for(spec.band, fit.measure(design).error / 3 / edge_weight));
    design.achieved = fit.measure(design);
    return design;
}

const KernelErrors& errors_of(const KernelSpec& spec) {
    return remembered(spec, [&] {
        const KernelDesign design = design_kernel(spec);
        const Fit fit(design, spec.band, 1);
        KernelErrors errors{design.achieved};
        for (int step = 0; step <= KernelErrors::steps; ++step) {
            const double offset = static_cast<double>(step) / KernelErrors::steps - 0.5;
            errors.squared_by_offset.at(step) = std::ranges::max(fit.squared_misses(design.kernel, offset));
        }
        return errors;
    });
}

std::optional<double> widest_band(KernelKind kind, int support, const KernelLimits& limits) {
    constexpr int rungs_per_octave = 32;
    const bool regular = kind != KernelKind::chebyshev;
    const auto band = [&](int rung) {
        return (regular ? widest_regular_band : 4) * std::exp2(-static_cast<double>(rung) / rungs_per_octave);
    };
    const int rungs = rungs_per_octave * (support > 2 ? 16 : 48);
    int low = 0;
    for (int high = rungs; low < high;) {
        const int middle = (low + high) / 2;
        if (const KernelSpec spec{kind, support, band(middle)};
            remembered(spec, [&] { return design_kernel(spec).achieved; }).within(limits)) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return low < rungs ? std::optional(band(low)) : std::nullopt;
}

} // namespace phasor::radio
