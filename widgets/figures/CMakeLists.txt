# Figures need only Qt's painting, so that the command line can draw them too.
phasor_room(USES core/workbench EXPOSES Qt6::Gui)
set(resources ${PROJECT_SOURCE_DIR}/resources)
qt_add_resources(${room} colour_maps PREFIX / BASE ${resources} FILES ${resources}/colour-maps.txt)
