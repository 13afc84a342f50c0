add_library(phasor_core STATIC
    base/buffer.cpp
    base/contours.cpp
    base/cpu.cpp
    base/engine.cpp
    base/error.cpp
    base/fft.cpp
    base/frame.cpp
    base/graticule.cpp
    base/layer.cpp
    base/least_squares.cpp
    base/inspection.cpp
    base/parallel.cpp
    base/parameter.cpp
    base/result.cpp
    base/settings.cpp
    base/similarity.cpp
    base/sky_frame.cpp
    base/stage_timer.cpp
    base/text.cpp
    base/units.cpp
    base/vectorised.cpp
    base/window.cpp
    base/worker.cpp
    cfar/chain.cpp
    cfar/charts.cpp
    cfar/cpu_detector.cpp
    cfar/cube.cpp
    cfar/design.cpp
    cfar/engine.cpp
    cfar/grouping.cpp
    cfar/noise_law.cpp
    cfar/parameters.cpp
    cfar/report.cpp
    cfar/simulator.cpp
    formats/array_file.cpp
    formats/array_repairs.cpp
    formats/binary_array_reader.cpp
    formats/casa_table.cpp
    formats/envi_writer.cpp
    formats/files.cpp
    formats/fits_file.cpp
    formats/fits_writer.cpp
    formats/gdal_files.cpp
    formats/input_identity.cpp
    formats/mat_reader.cpp
    formats/measurement_set_reader.cpp
    formats/npy_writer.cpp
    formats/number_table.cpp
    formats/recipe_file.cpp
    formats/report_file.cpp
    formats/simulation_files.cpp
    formats/table_file.cpp
    formats/uvfits_header.cpp
    formats/uvfits_reader.cpp
    formats/visibility_file.cpp
    radio/array_layout.cpp
    radio/beam.cpp
    radio/cost_model.cpp
    radio/cpu_convolve.cpp
    radio/cpu_imager.cpp
    radio/cpu_resample.cpp
    radio/cpu_sort.cpp
    radio/cpu_spread.cpp
    radio/cpu_stack.cpp
    radio/engine.cpp
    radio/facets.cpp
    radio/image_defaults.cpp
    radio/input.cpp
    radio/kernel_design.cpp
    radio/measurements.cpp
    radio/parameters.cpp
    radio/planner.cpp
    radio/result_parts.cpp
    radio/simulator.cpp
    radio/sky_model.cpp
    radio/visibilities.cpp
    radio/w_axis.cpp
    radio/working_image.cpp
    sar/centroid.cpp
    sar/chip.cpp
    sar/cpu_focuser.cpp
    sar/focus_engine.cpp
    sar/image_analysis.cpp
    sar/input.cpp
    sar/parameters.cpp
    sar/plan.cpp
    sar/point_target.cpp
    sar/radar.cpp
    sar/scene_metrics.cpp
    sar/scene_simulator.cpp
    sar/simulator.cpp
    sar/target_report.cpp
    sar/target_view.cpp
    sar/targets_engine.cpp
    unwrap/cpu_unwrapper.cpp
    unwrap/engine.cpp
    unwrap/flood.cpp
    unwrap/flow_network.cpp
    unwrap/flow_solver.cpp
    unwrap/input.cpp
    unwrap/parameters.cpp
    unwrap/profile.cpp
    unwrap/simulator.cpp
)
target_link_libraries(phasor_core
    PUBLIC fmt::fmt
    PRIVATE TBB::tbb PkgConfig::FFTW PkgConfig::CFITSIO ${CASA_TABLES} ${CASA_CORE} nlohmann_json::nlohmann_json
            tomlplusplus::tomlplusplus PkgConfig::MATIO ${CMAKE_DL_LIBS}
)
set_source_files_properties(formats/casa_table.cpp PROPERTIES COMPILE_OPTIONS -std=c++17)

# GDAL is loaded on first use, so only its headers and its name are taken here.
target_include_directories(phasor_core SYSTEM PRIVATE ${GDAL_INCLUDE_DIRS})
file(REAL_PATH ${GDAL_LINK_LIBRARIES} gdal_library)
string(REGEX REPLACE "^.*/(libgdal\\.so(\\.[0-9]+)?).*$" "\\1" gdal_library ${gdal_library})
set_source_files_properties(formats/gdal_files.cpp PROPERTIES COMPILE_DEFINITIONS PHASOR_GDAL_LIBRARY="${gdal_library}")
