# A project of its own, because it needs clang. ../CMakeLists.txt builds it.
cmake_minimum_required(VERSION 3.22)
project(PinholeFuzzer C)
find_package(PkgConfig REQUIRED)
pkg_check_modules(cjson REQUIRED IMPORTED_TARGET libcjson)

cmake_path(SET host NORMALIZE ${PROJECT_SOURCE_DIR}/../../host)
file(GLOB sources CONFIGURE_DEPENDS ${host}/base/*.c ${host}/model/*.c ${host}/formula/*.c
    ${host}/compile/*.c)
add_executable(fuzz-readers readers.c mutate_json.c ${sources}
    ${host}/cli/io/npy.c ${host}/cli/io/pixels.c)
target_include_directories(fuzz-readers PRIVATE ${host} ${host}/include)
target_compile_definitions(fuzz-readers PRIVATE _XOPEN_SOURCE=700 ARENA_BLOCK_BYTES=0)
target_compile_options(fuzz-readers PRIVATE
    -O1 -gline-tables-only -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_link_options(fuzz-readers PRIVATE -fsanitize=fuzzer,address,undefined)
target_link_libraries(fuzz-readers PRIVATE PkgConfig::cjson m)
