# scripts/install-dependencies names the Debian packages for these.

find_package(PkgConfig REQUIRED)
pkg_check_modules(FFTW REQUIRED IMPORTED_TARGET fftw3 fftw3f)
pkg_check_modules(CFITSIO REQUIRED IMPORTED_TARGET cfitsio)
pkg_check_modules(CLI11 REQUIRED IMPORTED_TARGET CLI11)
pkg_check_modules(MATIO REQUIRED IMPORTED_TARGET matio)
if(PHASOR_MPI)
    pkg_check_modules(MPI IMPORTED_TARGET ompi-c)
endif()
if(PHASOR_SECCOMP)
    pkg_check_modules(SECCOMP IMPORTED_TARGET libseccomp)
endif()
pkg_check_modules(GDAL REQUIRED gdal)
file(REAL_PATH ${GDAL_LINK_LIBRARIES} gdal_file)
string(REGEX MATCH "libgdal\\.so(\\.[0-9]+)?" GDAL_SONAME ${gdal_file})
find_package(TBB REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)

# Only casacore's tables, which load faster than all of it and need no ephemerides.
find_library(CASA_TABLES casa_tables REQUIRED)
find_library(CASA_CORE casa_casa REQUIRED)

# QCustomPlot's package expects Qt's to be found first.
find_package(Qt6 6.4 REQUIRED COMPONENTS Gui Widgets PrintSupport OpenGL OpenGLWidgets)
find_package(QCustomPlotQt6 REQUIRED)
# Qt 6.4's moc cannot parse the C++20 parts of the standard headers, which it sees only with these.
set(CMAKE_AUTOMOC_COMPILER_PREDEFINES OFF)
