#include "core/base/least_squares.hpp"

#include "core/base/portable.hpp"

#include <cmath>

namespace phasor {
namespace {

double dot_from(std::size_t first, const Column& a, const Column& b) {
    double sum = 0;
    PHASOR_VECTOR_REDUCTION(reduction(+ : sum))
    for (std::size_t i = first; i < a.size(); ++i) {
        sum += a[i] * b[i];
    }
    return sum;
}

void reflect(std::size_t first, const Column& normal, double normal_squared, Column& column) {
    const double amount = 2 * dot_from(first, normal, column) / normal_squared;
    PHASOR_VECTOR_LOOP
    for (std::size_t i = first; i < column.size(); ++i) {
        column[i] -= amount * normal[i];
    }
}

} // namespace

std::vector<Column> solve_least_squares(std::vector<Column> basis, std::vector<Column> targets) {
    const std::size_t unknowns = basis.size();
    for (std::size_t k = 0; k < unknowns; ++k) {
        Column normal = basis[k];
        normal[k] += std::copysign(std::sqrt(dot_from(k, normal, normal)), normal[k]);
        const double normal_squared = dot_from(k, normal, normal);
        for (std::size_t later = k; later < unknowns; ++later) {
            reflect(k, normal, normal_squared, basis[later]);
        }
        for (Column& target : targets) {
            reflect(k, normal, normal_squared, target);
        }
    }
    for (Column& solution : targets) {
        solution.resize(unknowns);
        for (std::size_t k = unknowns; k-- > 0;) {
            solution[k] /= basis[k][k];
            for (std::size_t earlier = 0; earlier < k; ++earlier) {
                solution[earlier] -= basis[k][earlier] * solution[k];
            }
        }
    }
    return targets;
}

} // namespace phasor
