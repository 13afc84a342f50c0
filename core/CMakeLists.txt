file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(phasor_core STATIC ${sources})
target_link_libraries(phasor_core
    PUBLIC fmt::fmt
    PRIVATE TBB::tbb PkgConfig::FFTW PkgConfig::CFITSIO ${CASA_TABLES} ${CASA_CORE} nlohmann_json::nlohmann_json
            tomlplusplus::tomlplusplus PkgConfig::MATIO PkgConfig::SECCOMP ${CMAKE_DL_LIBS}
)
set_source_files_properties(formats/casa_table.cpp PROPERTIES COMPILE_OPTIONS -std=c++17)

# GDAL is loaded on first use, so only its headers and its name are taken here.
target_include_directories(phasor_core SYSTEM PRIVATE ${GDAL_INCLUDE_DIRS})
set_source_files_properties(formats/gdal_files.cpp PROPERTIES COMPILE_DEFINITIONS PHASOR_GDAL_LIBRARY="${GDAL_SONAME}")
