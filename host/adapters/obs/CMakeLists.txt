option(PINHOLE_OBS "Build the filter for OBS Studio, if libobs's and EGL's headers are there" ON)
if(NOT PINHOLE_OBS OR NOT PINHOLE_INTEROP OR NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
    return()
endif()
pkg_check_modules(obs QUIET IMPORTED_TARGET GLOBAL libobs>=29 egl)
if(NOT obs_FOUND)
    message(STATUS "The OBS filter is left out: it needs libobs-dev 29 or later, and libegl-dev")
    return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(obs-pinhole MODULE ${sources})
target_link_libraries(obs-pinhole
    PRIVATE pinhole-attach pinhole-quote PkgConfig::obs OpenCL::OpenCL Threads::Threads m)

# Under our prefix, the folder that OBS searches under its own.
pkg_get_variable(prefix libobs prefix)
pkg_get_variable(folder libobs libdir)
file(RELATIVE_PATH folder ${prefix} ${folder}/obs-plugins)
file(RELATIVE_PATH library /${folder} /lib)
set_target_properties(obs-pinhole PROPERTIES PREFIX "" INSTALL_RPATH "$ORIGIN/${library};$ORIGIN/.."
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/obs-plugins)
install(TARGETS obs-pinhole DESTINATION ${folder} COMPONENT obs)
