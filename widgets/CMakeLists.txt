phasor_room(
    USES widgets/figures
    EXPOSES Qt6::Widgets Qt6::OpenGLWidgets
    LIBRARIES Qt6::OpenGL Qt6::PrintSupport QCustomPlotQt6::QCustomPlotQt6
)
set_target_properties(${room} PROPERTIES AUTOMOC ON)
qt_add_resources(${room} looks PREFIX / BASE ../resources
    FILES ../resources/shaders/image.frag ../resources/shaders/image.vert ../resources/style.qss
)
