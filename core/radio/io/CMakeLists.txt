phasor_room(USES core/radio/data core/formats LIBRARIES PkgConfig::CFITSIO)
