# There is no list of nodes: each folder is copied beside the library, and its node.c is built.
# A folder that needs more, such as a library, has a CMakeLists.txt that calls add_node_module().
# If that builds nothing, the node is left out. What nodes share is in common/, which is on the
# include path of both their C and their OpenCL C.

function(add_node_module folder)
    file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR}/nodes ${folder})
    string(MAKE_C_IDENTIFIER node-${name} target)
    add_library(${target} MODULE ${folder}/node.c)
    set_target_properties(${target} PROPERTIES
        PREFIX "" OUTPUT_NAME node LIBRARY_OUTPUT_DIRECTORY ${PINHOLE_DATA_DIRECTORY}/nodes/${name})
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/nodes/common)
    target_link_libraries(${target} PRIVATE pinhole-headers m ${ARGN})
    add_dependencies(pinhole-data ${target})
    install(TARGETS ${target} DESTINATION lib/pinhole/nodes/${name} COMPONENT runtime)
endfunction()

file(GLOB modules CONFIGURE_DEPENDS */*/node.c)
foreach(module ${modules})
    cmake_path(GET module PARENT_PATH folder)
    if(EXISTS ${folder}/CMakeLists.txt)
        add_subdirectory(${folder})
        get_directory_property(built DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
        if(NOT built)
            file(RELATIVE_PATH name ${CMAKE_CURRENT_SOURCE_DIR} ${folder})
            list(APPEND left_out ${name})
        endif()
    else()
        add_node_module(${folder})
    endif()
endforeach()

add_data(nodes nodes *.json *.cl *formula.txt *constants.h) # the constants are those that C and OpenCL C share
