#include "constants.h"
#include "filter/integral.h"
#include "top_k.h"

/* The limit of the pin "octaves". */
enum { MOST_OCTAVES = 6 };

struct scale_space {
    Octave octaves[MOST_OCTAVES];
    int32_t count, layers;
    int32_t responses, most_maxima;
};

static struct scale_space lay_out_octaves(ph_node *node)
{
    const ph_shape size = ph_shape_of(node, "input");
    struct scale_space space = {.count = ph_int(node, "octaves"), .layers = ph_int(node, "layers")};
    for (int i = 0; i < space.count; i++) {
        const int32_t width = ph_pieces(size.width, 1 << i);
        const int32_t height = ph_pieces(size.height, 1 << i);
        const int64_t responses = space.responses + (int64_t)width * height * (space.layers + 2);
        if (responses > INT32_MAX / (int64_t)sizeof(float))
            ph_fail(node, "the responses would pass 2 GiB; use fewer layers or a smaller image");
        space.octaves[i] = (Octave){width, height, space.responses};
        space.responses = (int32_t)responses;
        space.most_maxima +=
            ph_pieces(width, 2) * ph_pieces(height, 2) * ph_pieces(space.layers, 2);
    }
    return space;
}

static void launch_on_octaves(ph_node *node, const struct scale_space *space, const char *kernel,
                              int32_t planes)
{
    for (int i = 0; i < space->count; i++)
        ph_launch(node, &(ph_kernel_pass){
                            .kernel = kernel,
                            .grid = {space->octaves[i].width, space->octaves[i].height, planes},
                            .group = {32, 8, 1},
                            .bind = {{"octave", ph_constant_int(node, i)}},
                        });
}

static void infer(ph_node *node)
{
    const int32_t numbers = ph_int(node, "extended") ? 128 : 64;
    ph_set_shape(node, "descriptors", ph_matrix(PH_FORMAT_F32, numbers, ph_int(node, "max_count")));
}

static void plan(ph_node *node)
{
    const ph_shape size = ph_shape_of(node, "input");
    const int32_t max_count = ph_int(node, "max_count");
    const struct scale_space space = lay_out_octaves(node);
    ph_resource *sums =
        ph_scratch(node, "sums", ph_image(PH_FORMAT_R32I, size.width + 1, size.height + 1));
    plan_integral(node,
                  &(struct integral){.image = ph_pin(node, "input"), .size = size, .sums = sums});

    ph_table(node, "octave_table", space.octaves, sizeof(space.octaves));
    ph_scratch(node, "responses", ph_array(space.responses, sizeof(float)));
    launch_on_octaves(node, &space, "fill_octave", space.layers + 2);
    const struct top_k ranking = begin_top_k(node, space.most_maxima, 1);
    launch_on_octaves(node, &space, "find_blobs", space.layers);
    finish_top_k(node, &ranking, max_count);
    ph_launch(node, &(ph_kernel_pass){
                        .kernel = "describe_blobs",
                        .grid = {max_count * DESCRIBE_GROUP},
                        .group = {DESCRIBE_GROUP},
                    });
}

PH_MODULE(.infer = infer, .plan = plan)
