# A project of its own, because it needs clang. ../CMakeLists.txt builds it.
cmake_minimum_required(VERSION 3.22)
project(PinholeFuzzer C CXX)
find_package(PkgConfig REQUIRED)
pkg_check_modules(cjson REQUIRED IMPORTED_TARGET libcjson)

add_compile_definitions(_XOPEN_SOURCE=700 ARENA_BLOCK_BYTES=0 FREE_CONSTANT_BYTES=1000000)
add_compile_options(
    -O1 -gline-tables-only -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
add_link_options(-fsanitize=fuzzer,address,undefined)

cmake_path(SET host NORMALIZE ${PROJECT_SOURCE_DIR}/../../host)
file(GLOB sources CONFIGURE_DEPENDS ${host}/base/*.c)
add_library(pinhole-base STATIC ${sources})
target_include_directories(pinhole-base PUBLIC ${host} ${host}/include)
target_link_libraries(pinhole-base PUBLIC PkgConfig::cjson m)

file(GLOB sources CONFIGURE_DEPENDS ${host}/model/*.c ${host}/formula/*.c ${host}/compile/*.c)
add_executable(fuzz-readers readers.c mutate_json.c ${sources}
    ${host}/cli/io/npy.c ${host}/cli/io/pixels.c)
target_link_libraries(fuzz-readers PRIVATE pinhole-base)

include(${host}/../nodes/common/network/network.cmake)
if(TARGET pinhole-network)
    add_executable(fuzz-models models.c)
    target_link_libraries(fuzz-models PRIVATE pinhole-network)
endif()
