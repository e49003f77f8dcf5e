add_library(bench-loop MODULE native/loop.c)
target_link_libraries(bench-loop PRIVATE pinhole pinhole-interop OpenCL::OpenCL)

# It calls OpenCL only through dlsym(), so the linker must be told to keep that library.
add_library(bench-watch MODULE native/watch.c)
set_target_properties(bench-watch PROPERTIES C_VISIBILITY_PRESET default)
target_link_options(bench-watch PRIVATE LINKER:--no-as-needed)
target_link_libraries(bench-watch PRIVATE OpenCL::OpenCL ${CMAKE_DL_LIBS})
