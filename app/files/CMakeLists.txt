include(${PROJECT_SOURCE_DIR}/cmake/embed_presets.cmake)
embed_presets(demo clean smearing facets all-sky meerkat vla mwa ska
    stripmap sliding scansar tops landscape scansar-bursts tops-bursts
    stripmap-large sliding-large scansar-large tops-large
    pulses fmcw masking clutter-edge map-large
    volcano terrain rough fault sonar-small sonar two-passes)

phasor_room(USES app/runs core/formats/layers widgets/figures)
target_include_directories(${room} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
