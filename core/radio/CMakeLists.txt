phasor_room(USES core/workbench FOLDERS io simulator LIBRARIES PkgConfig::CFITSIO)
