# A room is a folder with one job, and a library of its own. It sees only its own headers and those of the rooms that it
# uses, so an include that points upward does not compile.

function(phasor_target_of folder result)
    string(REPLACE "/" "_" name ${folder})
    set(${result} phasor_${name} PARENT_SCOPE)
endfunction()

# Makes the room of the current folder from all its sources, and sets `room` to its target.
#   USES       rooms, by their folders
#   LIBRARIES  what only its sources need
#   EXPOSES    libraries whose headers its own include
#   OPTIONAL   a pkg-config package and the one NAME.cpp that needs it. Without it, NAME_absent.cpp is built instead
# In a build without CUDA, absent.cpp stands in for the .cu files. A main.cpp is left for a program.
function(phasor_room)
    cmake_parse_arguments(PARSE_ARGV 0 arg "" "" "USES;LIBRARIES;EXPOSES;OPTIONAL")
    file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
    phasor_target_of(${folder} target)

    file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.?pp *.cu *.cuh)
    list(REMOVE_ITEM files main.cpp)
    if(PHASOR_WITH_CUDA)
        list(REMOVE_ITEM files absent.cpp)
    else()
        list(FILTER files EXCLUDE REGEX "\\.cuh?$")
    endif()
    if(arg_OPTIONAL)
        list(POP_FRONT arg_OPTIONAL package source)
        if(TARGET PkgConfig::${package})
            list(APPEND arg_LIBRARIES PkgConfig::${package})
            string(REPLACE .cpp _absent.cpp source ${source})
        endif()
        list(REMOVE_ITEM files ${source})
    endif()
    add_library(${target} STATIC ${files})
    set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)

    set(visible ${CMAKE_CURRENT_BINARY_DIR}/include)
    file(REMOVE_RECURSE ${visible})
    list(FILTER files INCLUDE REGEX "\\.(hpp|cuh)$")
    file(MAKE_DIRECTORY ${visible}/${folder})
    foreach(header IN LISTS files)
        file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${header} ${visible}/${folder}/${header} SYMBOLIC)
    endforeach()
    target_include_directories(${target} PUBLIC ${visible})

    foreach(other IN LISTS arg_USES)
        phasor_target_of(${other} used)
        target_link_libraries(${target} PUBLIC ${used})
    endforeach()
    target_link_libraries(${target} PUBLIC ${arg_EXPOSES} PRIVATE ${arg_LIBRARIES})
    set(room ${target} PARENT_SCOPE)
endfunction()

# Adds every folder under these that has a CMakeLists.txt.
function(phasor_add_rooms)
    list(TRANSFORM ARGN APPEND /CMakeLists.txt OUTPUT_VARIABLE patterns)
    file(GLOB_RECURSE lists CONFIGURE_DEPENDS ${patterns})
    foreach(list IN LISTS lists)
        cmake_path(GET list PARENT_PATH folder)
        add_subdirectory(${folder})
    endforeach()
endfunction()
