/* A stream that changes in mid-run, through nodes that have state. */
#include "unit.h"

static const char document[] =
    "{\"pinhole\": 1, \"inputs\": {\"image\": {\"type\": \"image\"}}, \"nodes\": {"
    "\"average\": {\"type\": \"RunningAverage\", \"link\": {\"input\": \"image\"},"
    "\"set\": {\"weight\": 0.5}},"
    "\"last\": {\"type\": \"FrameDelay\", \"link\": {\"input\": \"average.output\"}}},"
    "\"outputs\": {\"average\": \"average.output\", \"last\": \"last.output\"}}";

struct grey_frame {
    ph_format format;
    int width, height, level;
};

/* In memory of exactly its size, so that reading past its end shows. */
static void feed(ph_graph *graph, struct grey_frame frame)
{
    const int bytes = (int)ph_format_bytes(frame.format, frame.width, frame.height);
    uint8_t *data = test_malloc(bytes);
    for (int i = 0; i < bytes; i++) {
        const int is_luma =
            frame.format == PH_FORMAT_YUYV ? i % 2 == 0 : i < frame.width * frame.height;
        data[i] = is_luma ? frame.level : 128;
    }
    assert_ok(ph_graph_feed(graph, "image",
                            &(ph_frame){frame.format, frame.width, frame.height,
                                        PH_BT601_FULL_RANGE, .planes = {data}}));
    test_free(data);
}

static void assert_grey(ph_graph *graph, const char *pin, struct grey_frame frame, int level)
{
    ph_result result;
    assert_ok(ph_graph_read(graph, pin, 1, &result));
    assert_int_equal(result.shape.format, PH_FORMAT_RGBA8);
    assert_int_equal(result.shape.width, frame.width);
    assert_int_equal(result.shape.height, frame.height);
    for (int64_t y = 0; y < frame.height; y++)
        for (int64_t x = 0; x < frame.width; x++)
            assert_int_equal(((const uint8_t *)result.data)[y * result.stride + x * 4], level);
}

TEST(a_new_size_or_chroma_format_resets_history)
{
    static const struct {
        struct grey_frame frame;
        int average, last;
    } steps[] = {
        {{PH_FORMAT_YUYV, 16, 8, 200}, 200, 0},    {{PH_FORMAT_YUYV, 16, 8, 100}, 150, 200},
        {{PH_FORMAT_YUV420P, 16, 8, 50}, 50, 0},   {{PH_FORMAT_YUV420P, 67, 35, 40}, 40, 0},
        {{PH_FORMAT_YUV420P, 67, 35, 80}, 60, 40}, {{PH_FORMAT_YUYV, 3, 1, 10}, 10, 0},
    };
    ph_context *context = NULL;
    assert_ok(ph_context_create(NULL, &context));
    for (int live = 0; live <= PH_GRAPH_LIVE; live++) {
        ph_graph *graph = NULL;
        assert_ok(
            ph_graph_create(context, &(ph_graph_desc){.json = document, .flags = live}, &graph));
        for (size_t i = 0; i < sizeof(steps) / sizeof(steps[0]); i++) {
            feed(graph, steps[i].frame);
            assert_ok(ph_graph_submit(graph, NULL));
            assert_grey(graph, "average", steps[i].frame, steps[i].average);
            assert_grey(graph, "last", steps[i].frame, steps[i].last);
        }
        ph_graph_destroy(graph);
    }
    ph_context_destroy(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_size_or_chroma_format_resets_history),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
