phasor_room(USES app/files widgets gpu/display)
set_target_properties(${room} PROPERTIES AUTOMOC ON)
set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB lessons CONFIGURE_DEPENDS ${resources}/lessons/*.lesson)
qt_add_resources(${room} lessons PREFIX / BASE ${resources} FILES ${lessons} ${resources}/icons/phasor.png)

add_executable(phasor main.cpp)
target_link_libraries(phasor PRIVATE ${room})
