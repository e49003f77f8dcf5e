# The interop library on the stand-in drivers, with the program between it and two of their calls.
set(faults ${CMAKE_CURRENT_SOURCE_DIR}/../hosts/faults)
file(GLOB drivers CONFIGURE_DEPENDS ${faults}/opencl_*.c ${faults}/vulkan_*.c)
add_library(stand-in-drivers OBJECT ${drivers} ${faults}/injection.c ${faults}/objects.c
    ${faults}/opengl.c)
set_target_properties(stand-in-drivers PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_compile_options(stand-in-drivers PRIVATE -Wno-unused-parameter)
target_include_directories(stand-in-drivers PUBLIC ${PROJECT_SOURCE_DIR}/interop/include
    ${PROJECT_SOURCE_DIR}/host/include)

add_executable(handle-types handle_types.c $<TARGET_OBJECTS:pinhole-interop>)
target_link_libraries(handle-types PRIVATE stand-in-drivers)
foreach(function clGetDeviceInfo clCreateBufferWithProperties
        malloc calloc realloc aligned_alloc strdup free pthread_create)
    target_link_options(handle-types PRIVATE LINKER:--wrap=${function})
endforeach()
