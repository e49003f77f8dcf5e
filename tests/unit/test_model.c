#include "unit.h"

#include "base/text.h"
#include "model/format.h"
#include "model/source.h"

TEST(lists_and_maps_grow)
{
    struct arena arena = {0};
    string_list names = {0};
    struct map map = {0};
    for (int i = 0; i < 1000; i++) {
        APPEND(&arena, names, arena_format(&arena, "name %d", i));
        map_put(&arena, &map, names.items[i], (void *)names.items[i]);
        assert_null(names.items[i + 1]);
    }
    EACH (name, names)
        assert_ptr_equal(map_get(&map, name), name);
    assert_null(map_get(&map, "name 1000"));
    arena_free(&arena);
}

static void allocate_too_much(void *arena)
{
    arena_allocate(arena, SIZE_MAX);
    fail();
}

TEST(running_out_of_memory_jumps_back)
{
    struct arena arena = {0};
    assert_false(arena_try(&arena, allocate_too_much, &arena));
}

TEST(conversions_lose_the_least)
{
    const ph_format grey[] = {PH_FORMAT_R8, PH_FORMAT_R32F};
    const ph_format mixed[] = {PH_FORMAT_R8, PH_FORMAT_RGBA32F};
    assert_int_equal(format_nearest(PH_FORMAT_RGBA8, grey, 2), PH_FORMAT_R8);
    assert_int_equal(format_nearest(PH_FORMAT_RGBA16, grey, 2), PH_FORMAT_R32F);
    assert_int_equal(format_nearest(PH_FORMAT_RGBA8, mixed, 2), PH_FORMAT_RGBA32F);
    assert_int_equal(format_nearest(PH_FORMAT_R32I, grey, 2), PH_FORMAT_NONE);
    assert_int_equal(format_widest(PH_FORMAT_R16, PH_FORMAT_RGBA8), PH_FORMAT_RGBA16);
    assert_int_equal(format_widest(PH_FORMAT_R16, PH_FORMAT_RGBA16F), PH_FORMAT_RGBA32F);
}

TEST(odd_frames_round_their_chroma_up)
{
    assert_int_equal(ph_format_bytes(PH_FORMAT_YUV420P, 3, 3), 9 + 4 + 4);
    assert_int_equal(ph_format_bytes(PH_FORMAT_NV12, 3, 3), 9 + 8);
    assert_int_equal(ph_format_bytes(PH_FORMAT_YUYV, 3, 3), 8 * 3);
    assert_non_null(
        shape_problem(&(ph_shape){PH_TYPE_IMAGE, PH_FORMAT_RGBA32F, 20000, 20000, NULL}));
    assert_non_null(
        shape_problem(&(ph_shape){PH_TYPE_MATRIX, PH_FORMAT_C64, INT32_MAX, INT32_MAX, NULL}));
}

TEST(source_is_scanned_for_functions_and_names)
{
    struct arena arena = {0};
    struct source source = {0};
    source_scan(
        &arena, &source,
        "#line 1 \"a.cl\"\n"
        "#define TWICE(x) \\\r\n { (x) * 2\n"
        "constant float table[2] = {1, M_PI_F}, other = 3;\n"
        "typedef enum { FIRST = 1, SECOND } Kind;\n"
        "static float half_of(float x) { return x / '}'; }\n"
        "__kernel __attribute__((vec_type_hint(float4)))\n"
        "void run(const Image input, __global unsigned int *restrict sums) { half_of(1); }\n");
    const char *names[] = {"table", "other", "FIRST", "SECOND", "Kind", "half_of"};
    assert_int_equal(source.names.count, COUNT_OF(names));
    for (int i = 0; i < COUNT_OF(names); i++)
        assert_string_equal(source.names.items[i], names[i]);
    assert_string_equal(source.macros.items[0], "TWICE");

    const struct function *run = source_find(&source, "run");
    assert_string_equal(run->body, "#line 7 \"a.cl\"\n half_of(1); }");
    assert_true(run->parameters.items[0]->kind == PARAMETER_IMAGE &&
                run->parameters.items[0]->is_const);
    assert_int_equal(run->parameters.items[1]->kind, PARAMETER_POINTER);
    assert_string_equal(run->parameters.items[1]->type, "unsigned int");
    assert_null(strstr(source.text, "sums"));
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lists_and_maps_grow),
        cmocka_unit_test(running_out_of_memory_jumps_back),
        cmocka_unit_test(conversions_lose_the_least),
        cmocka_unit_test(odd_frames_round_their_chroma_up),
        cmocka_unit_test(source_is_scanned_for_functions_and_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
