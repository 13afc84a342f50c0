phasor_room(USES core/image LIBRARIES PkgConfig::CFITSIO ${CASA_TABLES} ${CASA_CORE})
set_source_files_properties(casa_table.cpp PROPERTIES COMPILE_OPTIONS -std=c++17)
