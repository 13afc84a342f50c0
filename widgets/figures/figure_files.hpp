#pragma once

#include "widgets/figures/figure.hpp"

namespace phasor {

/// In pixels, for the longer side of the image in a figure.
inline constexpr int usual_figure_side = 1024;
inline constexpr Range figure_sides{200, 8000};

// The whole layer on a page of its own. These need a QGuiApplication, but neither a display nor OpenGL.
QImage figure_image(Figure figure, int side);
void write_png(const std::filesystem::path& path, Figure figure, int side);
/// On white, with text and overlays as vectors.
void write_pdf(const std::filesystem::path& path, Figure figure, int side);

} // namespace phasor
