/* Runs 100 frames of the chroma key with a moving sigma, under count_calls.c. */
#include <pinhole/interop.h>
#include <pinhole/pinhole.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 320, HEIGHT = 180, FRAMES = 100 };

void report_calls(void) __attribute__((weak));

static void check(int32_t status)
{
    if (status < 0) {
        fprintf(stderr, "%s%s\n", ph_error(), ph_interop_error());
        exit(1);
    }
}

static void run_frame(ph_graph *graph, ph_share *share, int frame)
{
    static uint8_t pixels[HEIGHT][WIDTH][4];
    ph_share_target target;
    ph_texture texture;
    memset(pixels, frame, sizeof(pixels));
    check(ph_graph_feed(graph, "image",
                        &(ph_frame){PH_FORMAT_RGBA8, WIDTH, HEIGHT, .planes = {pixels}}));
    check(ph_graph_set(graph, "softness", &(double){frame * 0.2}, 1));
    check(ph_graph_wait(graph, PH_FRAMES_IN_FLIGHT - 1));
    if (share) {
        check(ph_share_begin(share, &target));
        check(ph_graph_bind(graph, "output",
                            &(ph_device_image){target.memory, PH_FORMAT_RGBA8, .width = WIDTH,
                                               .height = HEIGHT, .stride = target.stride}));
    }
    check(ph_graph_submit(graph, NULL));
    if (share)
        check(ph_share_end(share, &texture));
}

int main(int count, char **arguments)
{
    ph_context *context = NULL;
    ph_graph *graph = NULL;
    ph_interop *interop = NULL;
    ph_share *share = NULL;
    ph_device_info device;
    ph_result result;
    if (count != 3 || !report_calls)
        return 2;
    check(ph_context_create(NULL, &context));
    check(ph_context_device(context, &device));
    check(ph_graph_create(context, &(ph_graph_desc){.path = arguments[1]}, &graph));
    run_frame(graph, NULL, 0);
    check(ph_graph_read(graph, "output", 1, &result));
    if (strcmp(arguments[2], "texture") == 0) {
        check(ph_interop_create(&(ph_interop_desc){device.cl_queue, .require_zero_copy = 1},
                                &interop));
        check(ph_share_create(interop, VK_FORMAT_R8G8B8A8_UNORM, WIDTH, HEIGHT, &share));
        run_frame(graph, share, 0);
    }
    report_calls();
    for (int frame = 1; frame <= FRAMES; frame++)
        run_frame(graph, share, frame);
    check(ph_graph_wait(graph, 0));
    report_calls();
    ph_graph_destroy(graph);
    ph_share_destroy(share);
    ph_interop_destroy(interop);
    ph_context_destroy(context);
    return 0;
}
