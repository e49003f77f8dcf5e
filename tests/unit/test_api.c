/* What only C can ask of the library: its own memory, a full queue, and wrong calls. */
#include "unit.h"

#include <CL/cl.h>

enum { WIDTH = 48, HEIGHT = 9 };

static ph_context *context;
static ph_device_info device;

static ph_graph *open_node(const char *type)
{
    ph_graph *graph = NULL;
    assert_ok(ph_graph_create(context, &(ph_graph_desc){.path = type}, &graph));
    return graph;
}

TEST(submit_does_not_wait_and_is_busy_at_three)
{
    ph_graph *graph = open_node("Invert");
    uint8_t pixel = 7;
    uint64_t frame = 0;
    ph_result result;
    const ph_frame input = {PH_FORMAT_R8, 1, 1, .planes = {&pixel}};
    assert_ok(ph_graph_feed(graph, "input", &input));
    assert_ok(ph_graph_submit(graph, NULL));
    assert_ok(ph_graph_read(graph, "output", 1, &result));
    assert_ok(ph_graph_read(graph, "output", 1, &result));
    assert_ok(ph_graph_wait(graph, 0));

    cl_event gate = clCreateUserEvent(device.cl_context, NULL);
    clEnqueueBarrierWithWaitList(device.cl_queue, 1, &gate, NULL);
    for (int count = 1; count <= PH_FRAMES_IN_FLIGHT; count++) {
        pixel = (uint8_t)count;
        assert_ok(ph_graph_feed(graph, "input", &input));
        assert_ok(ph_graph_submit(graph, &frame));
    }
    const ph_status fourth = ph_graph_submit(graph, &frame);
    const ph_status early = ph_graph_read(graph, "output", 0, &result);
    clSetUserEventStatus(gate, CL_COMPLETE);
    clReleaseEvent(gate);
    assert_int_equal(fourth, PH_BUSY);
    assert_int_equal(early, PH_BUSY);
    assert_ok(ph_graph_read(graph, "output", 1, &result));
    assert_int_equal(result.frame, 3);
    assert_int_equal(*(const uint8_t *)result.data, 252);
    ph_graph_destroy(graph);
}

/* In place, and shifted by a row, so that a pass that read and wrote at once would show. */
static void invert_rectangle(int x, int width)
{
    uint8_t before[HEIGHT][WIDTH];
    uint8_t after[HEIGHT][WIDTH];
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        before[i / WIDTH][i % WIDTH] = (uint8_t)(i * 7);
    cl_mem memory =
        clCreateBuffer(device.cl_context, CL_MEM_COPY_HOST_PTR, sizeof(before), before, NULL);
    ph_device_image image = {memory, PH_FORMAT_R8, x, 1, width, 5, .stride = WIDTH};
    ph_graph *graph = open_node("Invert");
    assert_ok(ph_graph_feed_device(graph, "input", &image));
    image.y++;
    assert_ok(ph_graph_bind(graph, "output", &image));
    assert_ok(ph_graph_submit(graph, NULL));
    clEnqueueReadBuffer(device.cl_queue, memory, CL_TRUE, 0, sizeof(after), after, 0, NULL, NULL);
    for (int row = 0; row < HEIGHT; row++) {
        for (int column = 0; column < WIDTH; column++) {
            const int is_inside = row >= 2 && row < 7 && column >= x && column < x + width;
            assert_int_equal(after[row][column],
                             is_inside ? 255 - before[row - 1][column] : before[row][column]);
        }
    }
    ph_graph_destroy(graph);
    clReleaseMemObject(memory);
}

TEST(only_the_rectangle_is_written)
{
    invert_rectangle(16, 16);
    invert_rectangle(16, 13);
    invert_rectangle(3, 5);
}

TEST(wrong_device_images_are_refused)
{
    ph_graph *graph = open_node("Invert");
    cl_mem memory = clCreateBuffer(device.cl_context, CL_MEM_READ_WRITE, 100, NULL, NULL);
    assert_refused(ph_graph_feed_device(graph, "input", &(ph_device_image){0}),
                   "this OpenCL context");
    assert_refused(ph_graph_feed_device(
                       graph, "input",
                       &(ph_device_image){memory, PH_FORMAT_R8, .y = 1, .width = 10, .height = 10}),
                   "the buffer has 100");
    assert_refused(ph_graph_feed_device(graph, "input",
                                        &(ph_device_image){memory, PH_FORMAT_R32F, .width = 2,
                                                           .height = 2, .stride = 9}),
                   "multiples of 4");
    assert_ok(ph_graph_bind(graph, "output",
                            &(ph_device_image){memory, PH_FORMAT_R8, .width = 10, .height = 10}));
    assert_refused(ph_graph_submit(graph, NULL), "is 1x1, but is bound to 10x10");
    ph_graph_destroy(graph);
    clReleaseMemObject(memory);
}

TEST(wrong_calls_are_refused)
{
    ph_graph *graph = open_node("Blur");
    uint8_t pixels[16] = {0};
    ph_result result;
    ph_graph *other = NULL;
    assert_refused(ph_graph_submit(NULL, NULL), "NULL");
    assert_refused(ph_graph_create(context, &(ph_graph_desc){.flags = 0x101}, &other),
                   "flag 0x100");
    assert_refused(ph_graph_reload(graph, 2), "flag 0x2");
    assert_refused(ph_graph_read(graph, "output", 1, &result), "submit a frame first");
    assert_refused(ph_graph_feed(graph, "radius", &(ph_frame){0}), "is a value");
    assert_refused(ph_graph_feed(graph, "input", &(ph_frame){PH_FORMAT_R8, 4, .height = 4}),
                   "no data");
    assert_refused(
        ph_graph_feed(graph, "input",
                      &(ph_frame){PH_FORMAT_R8, 4, 4, .planes = {pixels}, .strides = {3}}),
        "shorter than a row");
    assert_ok(
        ph_graph_expect(graph, "input", &(ph_shape){PH_TYPE_IMAGE, PH_FORMAT_R8, 4, 4, NULL}));
    assert_refused(ph_graph_submit(graph, NULL), "waiting for a frame");
    ph_graph_destroy(graph);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(submit_does_not_wait_and_is_busy_at_three),
        cmocka_unit_test(only_the_rectangle_is_written),
        cmocka_unit_test(wrong_device_images_are_refused),
        cmocka_unit_test(wrong_calls_are_refused),
    };
    if (ph_context_create(NULL, &context) != PH_OK || ph_context_device(context, &device) != PH_OK)
        return 1;
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    ph_context_destroy(context);
    return failures;
}
