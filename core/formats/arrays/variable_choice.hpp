#pragma once

#include "core/formats/arrays/array_file.hpp"

namespace phasor {

/// A numeric array in a file that can hold several.
struct StoredVariable {
    std::string name; ///< with the groups or structures that it lies in
    std::vector<double> lengths;
    bool is_complex = false;
    bool is_secondary = false; ///< such as another one's coordinates
};

/// Whether two or more of its axes are longer than one.
bool is_image(const StoredVariable& variable);

/// The place of the one that the selection names, or else of the only likely one. Errors list the choices.
std::size_t choose_variable(const std::vector<StoredVariable>& variables, const ArraySelection& selection,
                            ArrayNeeds needs);

} // namespace phasor
