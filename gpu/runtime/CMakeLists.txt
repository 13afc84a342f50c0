phasor_room(USES core/device)
if(PHASOR_WITH_CUDA)
    # Never libcuda: a program linked to it does not start without a driver.
    target_link_libraries(${room} PRIVATE CUDA::cufft CUDA::cudart_static)
endif()
