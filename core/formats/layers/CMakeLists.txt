phasor_room(USES core/formats/gdal LIBRARIES PkgConfig::CFITSIO)
