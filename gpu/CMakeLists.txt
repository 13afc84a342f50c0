if(NOT PHASOR_WITH_CUDA)
    add_library(phasor_gpu STATIC absent.cpp)
    target_link_libraries(phasor_gpu PUBLIC phasor_core)
    return()
endif()

find_package(CUDAToolkit REQUIRED)
add_library(phasor_gpu STATIC
    cfar/detector.cu
    display/interop.cu
    radio/convolve.cu
    radio/degrid.cu
    radio/imager.cu
    radio/resample.cu
    radio/sort.cu
    radio/spread.cu
    radio/stack.cu
    radio/unresample.cu
    runtime/cuda.cu
    runtime/fft.cu
    runtime/staging.cu
    sar/focuser.cu
    sar/fused_columns.cu
    sar/fused_rows.cu
    unwrap/unwrapper.cu
)
target_compile_options(phasor_gpu PRIVATE
    --extended-lambda --expt-relaxed-constexpr --default-stream=per-thread -lineinfo
    -Xcompiler=-Wall,-Wno-sign-compare,-Wno-psabi
)
# Never libcuda: a program linked to it does not start without a driver.
target_link_libraries(phasor_gpu PUBLIC phasor_core PRIVATE CUDA::cufft CUDA::cudart_static)
