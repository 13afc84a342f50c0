phasor_room(USES app/files LIBRARIES PkgConfig::CLI11 OPTIONAL MPI mpi.cpp)
target_compile_definitions(${room} PRIVATE OMPI_SKIP_MPICXX)
set_source_files_properties(info.cpp PROPERTIES COMPILE_DEFINITIONS
    PHASOR_CUDA_VERSION="$<$<BOOL:${PHASOR_WITH_CUDA}>:${CMAKE_CUDA_COMPILER_VERSION}>"
)

add_executable(phasor-cli main.cpp)
target_link_libraries(phasor-cli PRIVATE ${room})
