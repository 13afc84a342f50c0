phasor_room(USES core/base LIBRARIES TBB::tbb PkgConfig::FFTW)
