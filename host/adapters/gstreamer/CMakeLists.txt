option(PINHOLE_GSTREAMER "Build the GStreamer elements, where GStreamer's headers are found" ON)
if(NOT PINHOLE_GSTREAMER)
    return()
endif()
pkg_check_modules(gstreamer QUIET IMPORTED_TARGET gstreamer-video-1.0>=1.20)
if(NOT gstreamer_FOUND)
    message(STATUS "The GStreamer elements are left out: they need gstreamer-video 1.20 or later")
    return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX /gl_[a-z]*.c$)
add_library(gstpinhole MODULE ${sources})
target_compile_definitions(gstpinhole PRIVATE
    PINHOLE_VERSION="${PROJECT_VERSION}" CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(gstpinhole PRIVATE pinhole pinhole-quote PkgConfig::gstreamer OpenCL::OpenCL m)

pkg_check_modules(gstreamer_gl QUIET IMPORTED_TARGET gstreamer-gl-1.0)
if(gstreamer_gl_FOUND AND PINHOLE_INTEROP)
    target_sources(gstpinhole PRIVATE gl_carrier.c gl_element.c)
    target_compile_definitions(gstpinhole PRIVATE HAS_GL)
    target_link_libraries(gstpinhole PRIVATE pinhole-attach PkgConfig::gstreamer_gl)
else()
    message(STATUS "glpinhole is left out: it needs gstreamer-gl and PINHOLE_INTEROP")
endif()

# Under our prefix, the folder that GStreamer searches under its own.
pkg_get_variable(prefix gstreamer-1.0 prefix)
pkg_get_variable(folder gstreamer-1.0 pluginsdir)
file(RELATIVE_PATH folder ${prefix} ${folder})
file(RELATIVE_PATH library /${folder} /lib)
set_target_properties(gstpinhole PROPERTIES INSTALL_RPATH "$ORIGIN/${library};$ORIGIN/.."
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/gstreamer-1.0)
install(TARGETS gstpinhole DESTINATION ${folder} COMPONENT gstreamer)
