# Figures need only Qt's painting, so that the command line can draw them too.
add_library(phasor_figures STATIC
    axes.cpp
    colour_scale.cpp
    figure.cpp
    figure_files.cpp
    figure_painter.cpp
    overlays.cpp
    palette.cpp
)
qt_add_resources(phasor_figures colour_maps PREFIX / BASE ../resources FILES ../resources/colour-maps.txt)
target_link_libraries(phasor_figures PUBLIC phasor_core Qt6::Gui)

add_library(phasor_widgets STATIC
    array_plot.cpp
    banner.cpp
    chart_plot.cpp
    compare_pane.cpp
    gl_canvas.cpp
    histogram_plot.cpp
    image_panel.cpp
    image_view.cpp
    inspector.cpp
    metric_table.cpp
    parameter_editor.cpp
    parameter_form.cpp
    playback.cpp
    plot.cpp
    result_plots.cpp
    slider_scale.cpp
    table_view.cpp
    theme.cpp
)
set_target_properties(phasor_widgets PROPERTIES AUTOMOC ON)
qt_add_resources(phasor_widgets looks PREFIX / BASE ../resources
    FILES ../resources/shaders/image.frag ../resources/shaders/image.vert ../resources/style.qss
)
target_link_libraries(phasor_widgets
    PUBLIC phasor_figures Qt6::Widgets Qt6::OpenGLWidgets
    PRIVATE Qt6::OpenGL Qt6::PrintSupport QCustomPlotQt6::QCustomPlotQt6
)
