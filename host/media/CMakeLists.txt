pkg_check_modules(ffmpeg REQUIRED IMPORTED_TARGET
    libavcodec libavdevice libavfilter libavformat libavutil libswscale)
# The other three come with libvips, and tell what it does not.
pkg_check_modules(vips REQUIRED IMPORTED_TARGET vips lcms2 libexif libtiff-4)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(pinhole-media MODULE ${sources})
set_target_properties(pinhole-media PROPERTIES
    PREFIX "" OUTPUT_NAME media LIBRARY_OUTPUT_DIRECTORY ${PINHOLE_DATA_DIRECTORY})
target_link_libraries(pinhole-media PRIVATE
    pinhole-media-headers pinhole-base PkgConfig::ffmpeg PkgConfig::vips Threads::Threads m)
