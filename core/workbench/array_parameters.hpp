#pragma once

#include "core/base/note.hpp"
#include "core/formats/arrays/array_file.hpp"
#include "core/workbench/settings.hpp"

namespace phasor {

/// The parameters that make an ArraySelection, for any engine that reads arrays.
ParameterGroup array_parameters();
inline constexpr std::string_view array_group = "Array file";
ArraySelection array_selection(const Settings& settings);

/// `swap-iq`, for an engine that reads raw samples. Put it in a group whose change reads the input again.
Parameter swap_iq_parameter();

/// Exchanges the parts of each sample if `swap-iq` asks for it. It leaves no note, since the user asked.
void swap_iq_if_asked(HostArray& array, const Settings& settings);

/// For a note that suspects the order of I and Q: the other value of `swap-iq`.
Remedy swap_iq_remedy(const Settings& settings);

} // namespace phasor
