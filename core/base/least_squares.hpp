#pragma once

#include <vector>

namespace phasor {

using Column = std::vector<double>;

/// For each of `targets`, the x that minimises |sum x[k] basis[k] - target|. The basis must have full rank.
/// Householder reflections keep the residual small even where the basis is nearly dependent.
std::vector<Column> solve_least_squares(std::vector<Column> basis, std::vector<Column> targets);

} // namespace phasor
