#pragma once

// Pixels wherever they are held, the frames that place them, and the layers, charts and tables that show them.

#include "core/base/units.hpp"
#include "core/base/value.hpp"
#include "core/image/frame.hpp"
#include "core/image/raster.hpp"

namespace phasor {

/// A fact that travels with an exported image, under its FITS keyword.
struct HeaderEntry {
    std::string keyword;
    Value value;
    std::string comment;
};

/// What kind of values a layer has, which decides its default colours and limits.
enum class Look : std::uint8_t {
    brightness,
    peaks, ///< decibels, of which only those above the noise matter
    surface,
    angles,      ///< from -pi to pi
    differences, ///< of either sign
    signs,       ///< zero nearly everywhere
    labels,      ///< whole numbers with no order
    sequence     ///< steps, which can be played back
};

struct Markers {
    enum class Tone : std::uint8_t { neutral, good, bad, absent };

    std::string label;
    Tone tone = Tone::neutral;
    std::vector<ImagePoint> points;
};

using Segment = std::array<ImagePoint, 2>;

/// What is drawn over an image, at the same size at any zoom.
struct Overlay {
    std::vector<Markers> markers;
    std::vector<Segment> contours;
    std::vector<Pixel> cursor_boxes; ///< each reaches so many cells from the one pointed at
};

/// One image of a result. Its y axis rises up the page.
struct Layer {
    std::string name;
    std::string title;
    std::string unit;
    Frame frame;
    Look look = Look::brightness;
    std::vector<Region> outlines;
    std::shared_ptr<const Overlay> overlay;
    std::vector<HeaderEntry> header;

    std::shared_ptr<const Raster> raster; ///< null until the layer is asked for
    Statistics statistics;
    std::shared_ptr<const std::vector<float>> sorted_sample;
    std::shared_ptr<const std::vector<Layer>> planes; ///< of a cube, whose raster is the first plane's

    /// Takes the pixels and measures them, so that no viewer has to.
    void fill(std::shared_ptr<const Raster> pixels);
    /// A complex layer as amplitude or phase. It takes no pass over the pixels.
    [[nodiscard]] Layer read_as(Reading reading) const;
};

} // namespace phasor
