#pragma once
// What files hold that is not signal. Each repair leaves a note in the array.

#include "core/formats/arrays/array_file.hpp"

namespace phasor {

/// For what will be transformed, where one such value would spread to the whole image.
void blank_non_finite(HostArray& array);

/// Subtracts the mean of complex samples, if it is large enough to be a receiver's offset.
void remove_offset(HostArray& array);

/// Exchanges the parts of each sample. It leaves no note, since the user has asked for it.
void swap_iq(HostArray& array);

} // namespace phasor
