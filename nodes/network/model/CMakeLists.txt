include(${PROJECT_SOURCE_DIR}/nodes/common/network/network.cmake)

if(TARGET pinhole-network)
    add_node_module(${CMAKE_CURRENT_SOURCE_DIR} pinhole-network Threads::Threads)
    file(GLOB lowering CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/nodes/common/network/lower/*.c)
    target_sources(node_network_model PRIVATE connect.c loan.c pins.c ${lowering})
endif()
