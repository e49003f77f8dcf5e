#include "network/lower/lower.h"

#include "network/lower/schedule.h"
#include "network/lower/write_products.h"
#include "network/lower/write_reductions.h"
#include "network/lower/write_simple.h"
#include "network/lower/write_terms.h"

/* As plans and traces show them. */
static const char *const layer_names[] = {
    [LAYER_NONE] = "elementwise",    [LAYER_IMAGE] = "read_image",
    [LAYER_MATRIX] = "read_matrix",  [LAYER_FIRST] = "first_layer",
    [LAYER_POINTWISE] = "pointwise", [LAYER_DEPTHWISE] = "depthwise",
    [LAYER_DENSE] = "dense",         [LAYER_SPREAD] = "spread",
    [LAYER_MULTIPLY] = "multiply",   [LAYER_POOL] = "pool",
    [LAYER_RESIZE] = "resize",       [LAYER_PAD] = "pad",
    [LAYER_GATHER] = "gather",       [LAYER_REDUCE] = "reduce",
    [LAYER_SOFTMAX] = "softmax",     [LAYER_NORMALIZE] = "normalize",
};

static void write_coordinates(struct kernel *kernel)
{
    const struct step *step = kernel->step;
    const struct share *share = &kernel->share;
    const bool has_parts = share->parts > 1;
    kernel_line(kernel, "const Item item = item_of(%s, %s, %s, %s, %s);",
                kernel_int(kernel, share->quads), kernel_int(kernel, share->places),
                kernel_int(kernel, share->across),
                has_parts ? kernel_int(kernel, share->parts) : "1",
                has_parts ? kernel_int(kernel, share->spacing) : "1");
    if (!has_parts)
        kernel_line(kernel, "if (!item.is_live) return;");
    kernel_line(kernel, "const int i%d = item.lane;", step->lane_axis);
    kernel_line(kernel, "int place = item.place;");
    for (int i = step->layout.rank - 1; i >= 0; i--)
        if (i != step->lane_axis)
            kernel_line(kernel, "const int i%d = take_coordinate(&place, %s) * %d;", i,
                        kernel_int(kernel, places_along(step, share, i)),
                        i == share->tile_axis ? share->tile : 1);
}

static void write_body(struct kernel *kernel)
{
    if (kernel->step->layer != LAYER_FIRST)
        write_coordinates(kernel);
    switch (kernel->step->layer) {
    case LAYER_FIRST: write_first_layer(kernel); return;
    case LAYER_POINTWISE: write_convolution(kernel, "convolve_pointwise"); return;
    case LAYER_DEPTHWISE: write_convolution(kernel, "convolve_depthwise"); return;
    case LAYER_DENSE: write_convolution(kernel, "convolve_dense"); return;
    case LAYER_SPREAD: write_convolution(kernel, "convolve_spread"); return;
    case LAYER_MULTIPLY: write_multiply(kernel); return;
    case LAYER_POOL: write_pool(kernel); return;
    case LAYER_REDUCE: write_reduce(kernel); return;
    case LAYER_SOFTMAX: write_softmax(kernel); return;
    case LAYER_NORMALIZE: write_normalize(kernel); return;
    case LAYER_IMAGE: write_image(kernel, kernel->step); break;
    case LAYER_MATRIX: write_matrix(kernel); break;
    case LAYER_RESIZE: write_resize(kernel); break;
    case LAYER_GATHER: write_gather(kernel); break;
    case LAYER_PAD:
    case LAYER_NONE: break;
    }
    write_stores(kernel);
}

/* Adds the step's kernel to `source`, unless `names` has one with the same text. */
static struct launch *write_launch(const struct step *step, bool is_cpu, struct text *source,
                                   struct map *names)
{
    struct arena *arena = source->arena;
    const struct share share = share_step(step, is_cpu);
    struct launch *launch =
        NEW(arena, struct launch, .groups = share.groups, .group_size = share.group_size);
    struct kernel kernel = {arena,
                            step,
                            share,
                            .parameters = {.arena = arena},
                            .body = {.arena = arena},
                            .launch = launch,
                            .has_table = is_cpu};
    write_body(&kernel);
    const char *text = kernel_finish(&kernel);
    char *name = map_get(names, text);
    if (!name) {
        name = arena_format(arena, "%s_%d", layer_names[step->layer], (int)names->count);
        map_put(arena, names, text, name);
        text_add(source, "\nkernel void %s%s", name, text);
    }
    launch->kernel = name;
    return launch;
}

const struct lowered *lower_graph(struct arena *arena, const struct lowering_request *request)
{
    struct lowered *lowered = NEW(arena, struct lowered, 0);
    struct text source = {.arena = arena};
    struct map names = {0};
    text_add(&source, "#include \"network/lower/kernels/all.cl\"\n");
    const step_list steps = schedule_graph(arena, request);
    EACH (step, steps)
        if (step->stores.count)
            APPEND(arena, lowered->launches,
                   write_launch(step, request->device.is_cpu, &source, &names));
    lowered->source = source.data;
    return lowered;
}
