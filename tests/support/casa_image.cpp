#include "tests/support/casa_image.hpp"

#include <casacore/casa/Logging/LogFilter.h>
#include <casacore/casa/Logging/LogSink.h>
#include <casacore/coordinates/Coordinates/DirectionCoordinate.h>
#include <casacore/coordinates/Coordinates/SpectralCoordinate.h>
#include <casacore/coordinates/Coordinates/StokesCoordinate.h>
#include <casacore/images/Images/FITSImage.h>

namespace phasor::test {

CasaImage::CasaImage(const std::string& path) {
    casacore::LogSink::globalSink().filter(casacore::LogFilter(casacore::LogMessage::WARN));
    const casacore::FITSImage image(path);
    const casacore::CoordinateSystem& axes = image.coordinates();
    const casacore::IPosition lengths = image.shape();
    shape.assign(lengths.begin(), lengths.end());
    unit = image.units().getName();
    stokes = casacore::Stokes::name(casacore::Stokes::type(axes.stokesCoordinate().stokes()[0]));
    direction_frame = casacore::MDirection::showType(axes.directionCoordinate().directionType());
    spectral_frame = casacore::MFrequency::showType(axes.spectralCoordinate().frequencySystem());
    start_mjd = axes.obsInfo().obsDate().getValue().get();
    for (int plane = 0; plane < shape.at(2); ++plane) {
        axes.spectralCoordinate().toWorld(frequencies.emplace_back(), plane);
        major_axes.push_back(image.imageInfo().restoringBeam(plane, 0).getMajor("rad"));
    }

    const casacore::Array<float> pixels = image.get();
    long brightest = 0;
    for (long index = 0; index < lengths.product(); ++index) {
        if (pixels.data()[index] > peak) {
            peak = pixels.data()[index];
            brightest = index;
        }
    }
    const casacore::Vector<double> world = axes.toWorld(casacore::toIPositionInArray(brightest, lengths));
    right_ascension = casacore::Quantity(world[0], axes.worldAxisUnits()[0]).getValue("rad");
    declination = casacore::Quantity(world[1], axes.worldAxisUnits()[1]).getValue("rad");
}

} // namespace phasor::test
