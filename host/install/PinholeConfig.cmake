# Pinhole::Pinhole is for embedding and Pinhole::Node for writing modules. Pinhole::Interop, which
# needs OpenCL's and Vulkan's headers, comes with find_package(Pinhole COMPONENTS Interop).
include(CMakeFindDependencyMacro)
if(Interop IN_LIST Pinhole_FIND_COMPONENTS)
    find_dependency(OpenCL)
    find_dependency(Vulkan)
endif()
include(${CMAKE_CURRENT_LIST_DIR}/PinholeTargets.cmake)
