# Builds a node that sets text. The typesetter is compiled once for all of them.
pkg_check_modules(fonts IMPORTED_TARGET GLOBAL freetype2 fontconfig harfbuzz raqm)

if(fonts_FOUND AND NOT TARGET pinhole-typeset)
    add_library(pinhole-typeset STATIC ${CMAKE_CURRENT_LIST_DIR}/fonts.c
        ${CMAKE_CURRENT_LIST_DIR}/shaping.c ${CMAKE_CURRENT_LIST_DIR}/typeset.c)
    set_target_properties(pinhole-typeset PROPERTIES POSITION_INDEPENDENT_CODE ON)
    target_link_libraries(pinhole-typeset PRIVATE pinhole-headers PkgConfig::fonts)
endif()

if(fonts_FOUND)
    add_node_module(${CMAKE_CURRENT_SOURCE_DIR} pinhole-typeset)
else()
    cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME node)
    message(STATUS "draw/${node} is left out: it needs FreeType, fontconfig and Raqm")
endif()
