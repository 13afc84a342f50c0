#pragma once
// Complex values that a file stores as two real ones: along a last axis, in two bands or in two files.

#include "core/formats/arrays/array_file.hpp"

namespace phasor {

/// Whether a real array's last axis must be I and Q, as nothing else would fit.
bool ends_in_pairs(const std::vector<double>& lengths, ArrayNeeds needs);

/// What a name such as "i_VV" or "imag" says.
struct PartName {
    bool is_real_part;
    std::string other; ///< the name of the other part
};
std::optional<PartName> part_name(std::string_view name);

/// Unsigned I and Q have their zero in the middle of the bits that they use. This subtracts it, with a note.
void centre_unsigned(HostArray& array);

enum class PairEvidence : std::uint8_t {
    none,   ///< they might as well be two images, so they must look like I and Q, and be symmetric if unsigned
    slight, ///< they must look like I and Q
    usual,  ///< they must not look like amplitude and phase
    stated
};

/// For an array that was read from pairs. Throws an Error that starts with `refusal` if they are not I and Q.
void settle_pairs(HostArray& array, bool is_unsigned, PairEvidence evidence, std::string_view refusal);

/// The same, where `ends_in_pairs` held.
void settle_last_axis(HostArray& array, bool is_unsigned, ArrayNeeds needs);

} // namespace phasor
