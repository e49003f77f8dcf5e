# There is no list of nodes: each folder is copied beside the library, and its node.c is built.
# A folder that needs more, such as a library, has a CMakeLists.txt that calls add_node_module().

add_custom_target(pinhole-nodes ALL)

function(add_node_module folder)
    file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR}/nodes ${folder})
    string(MAKE_C_IDENTIFIER node-${name} target)
    add_library(${target} MODULE ${folder}/node.c)
    set_target_properties(${target} PROPERTIES
        PREFIX "" OUTPUT_NAME node LIBRARY_OUTPUT_DIRECTORY ${PINHOLE_DATA_DIRECTORY}/nodes/${name})
    target_link_libraries(${target} PRIVATE pinhole-headers m ${ARGN})
    add_dependencies(pinhole-nodes ${target})
endfunction()

file(GLOB modules CONFIGURE_DEPENDS */*/node.c)
foreach(module ${modules})
    cmake_path(GET module PARENT_PATH folder)
    if(EXISTS ${folder}/CMakeLists.txt)
        add_subdirectory(${folder})
    else()
        add_node_module(${folder})
    endif()
endforeach()

file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
    *.json *.cl ${PROJECT_SOURCE_DIR}/kernels/*.cl)
file(GLOB_RECURSE copied RELATIVE ${PINHOLE_DATA_DIRECTORY}
    ${PINHOLE_DATA_DIRECTORY}/*.json ${PINHOLE_DATA_DIRECTORY}/*.cl)
foreach(file ${copied})
    if(NOT file IN_LIST files)
        file(REMOVE ${PINHOLE_DATA_DIRECTORY}/${file})
    endif()
endforeach()
foreach(file ${files})
    add_custom_command(OUTPUT ${PINHOLE_DATA_DIRECTORY}/${file} DEPENDS ${PROJECT_SOURCE_DIR}/${file}
        COMMAND ${CMAKE_COMMAND} -E copy ${PROJECT_SOURCE_DIR}/${file} ${PINHOLE_DATA_DIRECTORY}/${file})
    list(APPEND copies ${PINHOLE_DATA_DIRECTORY}/${file})
endforeach()
add_custom_target(pinhole-node-files DEPENDS ${copies})
add_dependencies(pinhole-nodes pinhole-node-files)
