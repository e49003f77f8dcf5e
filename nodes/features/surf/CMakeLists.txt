option(PINHOLE_NONFREE "Build Surf, which is under patent in some countries" ${PINHOLE_DEVELOPER})

if(PINHOLE_NONFREE)
    add_node_module(${CMAKE_CURRENT_SOURCE_DIR})
endif()
