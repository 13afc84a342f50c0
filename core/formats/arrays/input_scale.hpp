#pragma once
// The power of an amplitude of 1e30 or 1e-30 does not fit in a float. An engine works on such an input divided by a
// power of two, which is exact, and reports levels in the file's own units.

#include "core/formats/arrays/array_file.hpp"

namespace phasor {

/// The file's amplitudes are 2^exponent times those that are worked on.
struct InputScale {
    int exponent = 0;

    /// To add to a level that was measured on the working values.
    [[nodiscard]] double decibels() const;
};

enum class Magnitudes : std::uint8_t { amplitudes, powers };

/// Brings the values near 1 if they are extreme, and else leaves them. The array must not be linked.
[[nodiscard]] InputScale normalise(HostArray& array, Magnitudes magnitudes = Magnitudes::amplitudes);

/// For a layer that is read in decibels: the same pixels, shown, measured and saved in the file's units. Real powers
/// are then saved as doubles. Analyse the layer before this, since silence_db is no floor afterwards.
[[nodiscard]] Layer in_file_units(Layer layer, InputScale scale);

struct WorkingLayer {
    Layer layer;
    InputScale scale;
};

/// Undoes `in_file_units`, for a layer that another engine has sent on.
[[nodiscard]] WorkingLayer in_working_units(Layer layer);

} // namespace phasor
