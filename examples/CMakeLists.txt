set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)
add_compile_definitions(CL_TARGET_OPENCL_VERSION=120)

add_executable(own-opencl embedding/own_opencl.c)
target_link_libraries(own-opencl PRIVATE Pinhole::Pinhole OpenCL::OpenCL)

add_executable(own-vulkan embedding/own_vulkan.c)
target_link_libraries(own-vulkan PRIVATE Pinhole::Pinhole Pinhole::Interop)
