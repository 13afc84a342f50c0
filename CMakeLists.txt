cmake_minimum_required(VERSION 3.25)
project(Phasor VERSION 0.1.0 LANGUAGES C CXX)

option(PHASOR_CUDA "Build the GPU back end if a CUDA compiler is found" ON)
option(PHASOR_MPI "Share jobs among ranks, if Open MPI is found" ON)
option(PHASOR_SECCOMP "Read through GDAL, if libseccomp is found to keep it off the network" ON)
option(PHASOR_TESTS "Build the tests and benchmarks" ON)

include(cmake/compilers.cmake)
include(cmake/dependencies.cmake)
include(cmake/rooms.cmake)

phasor_add_rooms(core gpu widgets app)
include(cmake/install.cmake)

if(PHASOR_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
