#pragma once
// What files hold that is not signal. Each repair leaves a note in the array.

#include "core/base/note.hpp"
#include "core/formats/array_file.hpp"

namespace phasor {

/// For what will be transformed, where one such value would spread to the whole image.
void blank_non_finite(HostArray& array);

/// Subtracts the mean of complex samples, if it is large enough to be a receiver's offset.
void remove_offset(HostArray& array);

/// `swap-iq`, for an engine that reads raw samples. Put it in a group whose change reads the input again.
Parameter swap_iq_parameter();

/// Exchanges the parts of each sample if `swap-iq` asks for it. It leaves no note, since the user asked.
void swap_iq_if_asked(HostArray& array, const Settings& settings);

/// For a note that suspects the order of I and Q: the other value of `swap-iq`.
Remedy swap_iq_remedy(const Settings& settings);

} // namespace phasor
