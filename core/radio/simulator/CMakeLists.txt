phasor_room(USES core/radio/io core/formats/arrays LIBRARIES PkgConfig::CFITSIO)
