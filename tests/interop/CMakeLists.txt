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
target_link_options(handle-types PRIVATE ${wrapped_allocations}
    LINKER:--wrap=clGetDeviceInfo LINKER:--wrap=clCreateBufferWithProperties)

# Stand-ins for NVIDIA's two libraries, under their names, for tests to preload.
add_library(cuda SHARED cuda/library.c ${faults}/cuda.c ${faults}/injection.c ${faults}/objects.c)
add_library(nvcuvid SHARED cuda/decoder.c)
foreach(library cuda nvcuvid)
    set_target_properties(${library} PROPERTIES SOVERSION 1 C_VISIBILITY_PRESET default
        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/stand-ins INSTALL_RPATH $ORIGIN)
    target_compile_options(${library} PRIVATE -Wno-unused-parameter)
    target_include_directories(${library} PRIVATE ${PROJECT_SOURCE_DIR}/interop/include)
endforeach()
target_link_libraries(cuda PRIVATE OpenCL::OpenCL ${CMAKE_DL_LIBS})
target_link_options(cuda PRIVATE ${wrapped_allocations})
target_link_libraries(nvcuvid PRIVATE cuda)
