#pragma once

#include "core/formats/fits_file.hpp"

namespace phasor {

/// A cube as FITS holds it. CASA and spectral-cube know only evenly spaced frequencies, so the gaps between spectral
/// windows are filled with blank planes. The header is the cube's and no longer one plane's.
Layer as_fits_cube(const Layer& cube);

/// Appends the table of the planes' beams, as CASA and CARTA read it.
void write_beams(const FitsFile& file, const std::vector<Layer>& planes);

} // namespace phasor
