set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
endif()

add_compile_definitions(PHASOR_VERSION="${PROJECT_VERSION}")

# Designated initialisers leave fields at their defaults on purpose. Vectors pass only between inlined functions.
set(warnings -Wall -Wextra -Wpedantic -Wshadow=local -Wno-missing-field-initializers -Wno-psabi)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    list(APPEND warnings -Wno-restrict) # GCC bug 105329: it fires on ordinary std::string code
endif()
# Nothing reads errno or traps, and loops vectorise only if the compiler knows that.
set(arithmetic -fno-math-errno -fno-trapping-math -ffp-contract=fast -fopenmp-simd)
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${warnings};${arithmetic}>")

if(PHASOR_CUDA)
    find_program(CMAKE_CUDA_COMPILER nvcc PATHS /usr/local/cuda/bin)
endif()
set(suits_cuda ON)
if(PHASOR_CUDA AND CMAKE_CUDA_COMPILER AND
   (CMAKE_CUDA_ARCHITECTURES STREQUAL "native" OR NOT (DEFINED CMAKE_CUDA_ARCHITECTURES OR DEFINED ENV{CUDAARCHS})))
    include(${CMAKE_CURRENT_LIST_DIR}/cuda_architectures.cmake)
    choose_cuda_architectures(${CMAKE_CUDA_COMPILER} CMAKE_CUDA_ARCHITECTURES)
    if(NOT CMAKE_CUDA_ARCHITECTURES)
        set(suits_cuda OFF)
    endif()
endif()
if(PHASOR_CUDA AND CMAKE_CUDA_COMPILER AND suits_cuda)
    enable_language(CUDA)
    if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12)
        message(WARNING "CUDA ${CMAKE_CUDA_COMPILER_VERSION} has no C++20, so the build is CPU-only")
    else()
        set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20) # Debian 12's CMake is one patch too old to know it
        set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
        set(CMAKE_CUDA_STANDARD 20)
        set(PHASOR_WITH_CUDA ON)
        find_package(CUDAToolkit REQUIRED)
        set(cuda_options --extended-lambda --expt-relaxed-constexpr --default-stream=per-thread -lineinfo
            -Xcompiler=-Wall,-Wno-sign-compare,-Wno-psabi)
        add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:${cuda_options}>")
    endif()
endif()
