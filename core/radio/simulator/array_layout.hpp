#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace phasor::radio {

struct ArrayLayout {
    std::string name;
    std::vector<std::array<double, 3>> stations; ///< east, north and up, in metres
    std::optional<double> latitude;              ///< radians; a file of local positions does not tell
    std::vector<std::string> notes;              ///< on how its file was read
};

std::vector<std::string> generated_layout_names();

/// An array with the station count, extent and style of a real one, but not its positions.
ArrayLayout generate_layout(std::string_view name);

/// From Earth-centred positions in metres.
ArrayLayout layout_from_geocentric(const std::vector<std::array<double, 3>>& positions);

/// After edits such as "move 3 120 -40; add 500 0; remove 7", in their order. Throws a UsageError.
ArrayLayout edited(ArrayLayout layout, std::string_view edits);

} // namespace phasor::radio
