phasor_room(USES core/formats LIBRARIES ${CMAKE_DL_LIBS} OPTIONAL SECCOMP offline.cpp)

# GDAL is loaded on first use, so only its headers and its name are taken here.
target_include_directories(${room} SYSTEM PUBLIC ${GDAL_INCLUDE_DIRS})
target_compile_definitions(${room} PRIVATE PHASOR_GDAL_LIBRARY="${GDAL_SONAME}")
