#pragma once

#include <string>
#include <vector>

namespace phasor::test {

/// What casacore, and so CASA and CARTA, make of a FITS image. Like all that uses casacore, it is C++17.
struct CasaImage {
    explicit CasaImage(const std::string& path);

    std::vector<long> shape;
    std::string unit;
    std::string stokes;
    std::string direction_frame;
    std::string spectral_frame;
    double start_mjd = 0;
    std::vector<double> frequencies;
    std::vector<double> major_axes; ///< of each plane's beam, in radians
    // Of the brightest pixel.
    double peak = 0;
    double right_ascension = 0;
    double declination = 0;
};

} // namespace phasor::test
