include(${PROJECT_SOURCE_DIR}/cmake/embed_presets.cmake)
embed_presets(demo clean smearing facets all-sky meerkat vla mwa ska
    stripmap sliding scansar tops landscape scansar-bursts tops-bursts
    stripmap-large sliding-large scansar-large tops-large
    pulses fmcw masking clutter-edge map-large
    volcano terrain rough fault sonar-small sonar two-passes)

add_library(phasor_app STATIC chain.cpp chained_engine.cpp engines.cpp history.cpp method_table.cpp outputs.cpp recipes.cpp repeated_run.cpp saved_work.cpp sweep.cpp sweep_axis.cpp)
target_include_directories(phasor_app PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(phasor_app PUBLIC phasor_core phasor_gpu phasor_figures)

add_executable(phasor-cli
    cli/arguments.cpp
    cli/cluster.cpp
    cli/command.cpp
    cli/execution.cpp
    cli/info.cpp
    cli/main.cpp
    cli/reference.cpp
    cli/summary.cpp
    cli/supervisor.cpp
)
target_link_libraries(phasor-cli PRIVATE phasor_app PkgConfig::CLI11 PkgConfig::MPI)
target_compile_definitions(phasor-cli PRIVATE OMPI_SKIP_MPICXX)
set_source_files_properties(cli/info.cpp PROPERTIES COMPILE_DEFINITIONS
    PHASOR_CUDA_VERSION="$<$<BOOL:${PHASOR_WITH_CUDA}>:${CMAKE_CUDA_COMPILER_VERSION}>"
)

add_library(phasor_window STATIC
    window/background_task.cpp
    window/compare_actions.cpp
    window/comparison.cpp
    window/file_actions.cpp
    window/lesson_panel.cpp
    window/main_window.cpp
    window/method_panel.cpp
    window/recipe_form.cpp
    window/run_menu.cpp
    window/run_controller.cpp
    window/run_list.cpp
    window/send_menu.cpp
    window/session.cpp
    window/status_bar.cpp
    window/sweep_panel.cpp
    window/sweep_view.cpp
    window/teaching_actions.cpp
    window/workspace.cpp
)
set_target_properties(phasor_window PROPERTIES AUTOMOC ON)
file(GLOB lessons CONFIGURE_DEPENDS ../resources/lessons/*.lesson)
qt_add_resources(phasor_window lessons PREFIX / BASE ../resources FILES ${lessons} ../resources/icons/phasor.png)
target_link_libraries(phasor_window PUBLIC phasor_app phasor_widgets)

add_executable(phasor window/main.cpp)
target_link_libraries(phasor PRIVATE phasor_window)
