add_node_module(${CMAKE_CURRENT_SOURCE_DIR})
target_sources(node_color_lut_3d PRIVATE cube.c lines.c)
