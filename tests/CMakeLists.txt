find_package(GTest REQUIRED)
find_package(benchmark REQUIRED)
find_package(Qt6 REQUIRED COMPONENTS Test)
find_program(XVFB_RUN xvfb-run REQUIRED)
include(GoogleTest)
include_directories(${PROJECT_SOURCE_DIR}) # tests may look into every room

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
set_source_files_properties(support/measurement_set_builder.cpp support/casa_image.cpp PROPERTIES COMPILE_OPTIONS -std=c++17)
target_compile_definitions(test_support PRIVATE PHASOR_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC phasor_app_files GTest::gmock PkgConfig::CFITSIO)
foreach(part images coordinates lattices measures scimath)
    find_library(CASA_${part} casa_${part} REQUIRED)
    target_link_libraries(test_support PRIVATE ${CASA_${part}})
endforeach()

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *_test.cpp sar/*.cpp)
list(FILTER test_sources EXCLUDE REGEX /tests/window/)
add_executable(phasor-tests ${test_sources} fuzz/parsers.cpp)
target_link_libraries(phasor-tests PRIVATE test_support GTest::gtest_main PkgConfig::MATIO nlohmann_json::nlohmann_json)
add_dependencies(phasor-tests phasor-cli)
gtest_discover_tests(phasor-tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)

# The CPU's loops again, as machines with narrower registers run them.
foreach(bits 256 128)
    add_test(NAME Loops.With${bits}BitVectors COMMAND phasor-tests --gtest_filter=On/Imaging.*/cpu:On/Focusing.Every*/cpu)
    set_tests_properties(Loops.With${bits}BitVectors PROPERTIES ENVIRONMENT PHASOR_VECTOR_BITS=${bits})
endforeach()

add_library(window_driver STATIC window/window_driver.cpp)
target_link_libraries(window_driver PUBLIC phasor_app_window Qt6::Test)

add_executable(phasor-window-tests window/display_test.cpp window/endurance_test.cpp window/main.cpp window/main_window_test.cpp window/radio_test.cpp window/walkthrough_test.cpp window/workbench_test.cpp)
add_dependencies(phasor-window-tests phasor-cli)
target_link_libraries(phasor-window-tests PRIVATE window_driver test_support Qt6::PrintSupport QCustomPlotQt6::QCustomPlotQt6)
set(on_screen ${XVFB_RUN} --auto-servernum "--server-args=-screen 0 1600x1000x24" $<TARGET_FILE:phasor-window-tests>)
add_test(NAME Window COMMAND ${on_screen} --gtest_filter=-Endurance.*)
add_test(NAME Window.Endurance COMMAND ${on_screen} --gtest_filter=Endurance.*)
# The display's libraries leak at exit.
set_tests_properties(Window Window.Endurance PROPERTIES
    ENVIRONMENT "QT_QPA_PLATFORM=xcb;PHASOR_TEST_GPU_FAULT=1;ASAN_OPTIONS=detect_leaks=0"
)

add_test(NAME Installation COMMAND ${XVFB_RUN} --auto-servernum ${CMAKE_CURRENT_SOURCE_DIR}/app/installation_test ${PROJECT_BINARY_DIR})

add_executable(phasor-benchmark benchmarks/engine_benchmark.cpp benchmarks/workloads.cpp benchmarks/yardsticks.cpp)
target_link_libraries(phasor-benchmark PRIVATE test_support benchmark::benchmark)

add_executable(phasor-window-benchmark benchmarks/window_benchmark.cpp)
target_link_libraries(phasor-window-benchmark PRIVATE window_driver)

# For the preset "threads". TBB and Qt are not built for the thread sanitizer, so it gets what uses neither.
add_executable(phasor-thread-tests EXCLUDE_FROM_ALL device/overlap_test.cpp workbench/worker_test.cpp)
target_link_libraries(phasor-thread-tests PRIVATE phasor_core_workbench GTest::gtest_main)

# For the preset "fuzz".
add_executable(phasor-fuzzer EXCLUDE_FROM_ALL
    fuzz/fuzzer.cpp fuzz/parsers.cpp support/array_builder.cpp support/files.cpp support/uvfits_builder.cpp
    ../app/runs/sweep_axis.cpp
)
target_compile_definitions(phasor-fuzzer PRIVATE PHASOR_SOURCE_DIR="")
target_link_libraries(phasor-fuzzer PRIVATE phasor_core_radio_simulator phasor_core_workbench PkgConfig::CFITSIO PkgConfig::MATIO)
target_link_options(phasor-fuzzer PRIVATE -fsanitize=fuzzer)
