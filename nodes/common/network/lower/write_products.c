#include "network/lower/write_products.h"

#include "network/lower/weights.h"
#include "network/lower/write_simple.h"
#include "network/lower/write_terms.h"

void declare_weights(struct kernel *kernel, const struct step *step)
{
    const int *sizes = step->operation->inputs.items[1]->sizes.at;
    const int groups = step->window.groups;
    const struct view *gates = &step->inputs[1];
    const char *gating = "false, 0, axis_of(0, 0, 0, 0, 0)";
    if (gates->buffer)
        gating =
            arena_format(kernel->arena, "true, %s, %s", kernel_address(kernel, gates, ~1U, false),
                         kernel_axis(kernel, gates, 1));
    kernel_line(kernel, "const Weights weights = {(global const float4 *)%s, %s, %s, %s, %s, %s};",
                kernel_buffer(kernel, step->weights, false),
                kernel_own(kernel, ph_pieces(sizes[0], 4)), kernel_own(kernel, weights_span(step)),
                kernel_int(kernel, groups > 1 ? sizes[1] : 0),
                kernel_own(kernel, sizes[0] / groups), gating);
}

static void write_tile(struct kernel *kernel)
{
    const int axis = kernel->share.tile_axis;
    kernel_line(kernel, "const int tile_start = i%d, last = %s;", axis,
                kernel_own(kernel, kernel->step->layout.axes[axis].size - 1));
    write_tile_stores(kernel, arena_format(kernel->arena,
                                           "const int i%d = min(tile_start + t, last), "
                                           "is_inside = tile_start + t <= last;",
                                           axis));
}

void join_sums(struct kernel *kernel)
{
    const struct share *share = &kernel->share;
    if (share->parts > 1) {
        kernel_share_memory(kernel, share->tile);
        kernel_line(kernel, "add_parts(sums, %d, item, shared);", share->tile);
    }
}

static void write_totals(struct kernel *kernel)
{
    join_sums(kernel);
    kernel_line(kernel, "if (item.is_live && item.part == 0) {");
    write_tile(kernel);
    kernel_line(kernel, "}");
}

void write_convolution(struct kernel *kernel, const char *function)
{
    declare_picture(kernel, kernel->step);
    declare_taps(kernel, kernel->step);
    declare_weights(kernel, kernel->step);
    kernel_line(kernel, "float4 sums[%d];", kernel->share.tile);
    kernel_line(kernel, "%s(sums, %d, input, taps, weights, (int2)(i3, i2), item);", function,
                kernel->share.tile);
    write_totals(kernel);
}

void declare_factors(struct kernel *kernel)
{
    const int rows = first_row_axis(kernel->step);
    for (int i = 0; i < 2; i++) {
        const struct view *factor = &kernel->step->inputs[i];
        kernel_line(kernel, "const Factor %s = {%s, %s, %s};", i ? "right" : "left",
                    kernel_address(kernel, factor, 3U << rows, false),
                    kernel_axis(kernel, factor, rows), kernel_axis(kernel, factor, rows + 1));
    }
}

void write_multiply(struct kernel *kernel)
{
    declare_factors(kernel);
    kernel_line(kernel, "float4 sums[%d];", kernel->share.tile);
    kernel_line(kernel, "multiply_factors(sums, %d, left, right, i%d, item);", kernel->share.tile,
                kernel->share.tile_axis);
    write_totals(kernel);
}

/* Samples the image once for the whole group, with the convolution's zeros around it. */
static void write_patch(struct kernel *kernel, int width)
{
    const struct step *step = kernel->step;
    const struct axis *axes = step->inputs[0].axes;
    const int pixels = width * (int)patch_side(&step->window, 0);
    kernel_share_memory(kernel, ph_pieces(pixels, kernel->share.group_size));
    kernel_line(kernel, "local float4 *patch = shared;");
    kernel_line(kernel, "UNROLL_NEVER for (int start = 0; start < %d; start += %d) {", pixels,
                kernel->share.group_size);
    kernel_line(kernel, "const int index = start + id;");
    kernel_line(
        kernel,
        "const int2 at = corner * taps.stride - taps.before + (int2)(index %% %d, index / %d);",
        width, width);
    kernel_line(kernel, "float4 pixel = 0;");
    kernel_line(kernel, "if (index < %d && all(at >= 0 && at < %s)) {", pixels,
                kernel_pair(kernel, axes[2].size, axes[3].size));
    kernel_line(kernel, step->inner_step->lane_axis == 1
                            ? "const int i1 = 0, i2 = at.y, i3 = at.x;"
                            : "const int i1 = at.y, i2 = at.x, i3 = 0;");
    write_image(kernel, step->inner_step);
    kernel_line(kernel, "pixel = %s; }", write_term(kernel, step->inner_step, step->inner_term));
    kernel_line(kernel, "if (index < %d) patch[index] = pixel; }", pixels);
    kernel_line(kernel, "barrier(CLK_LOCAL_MEM_FENCE);");
}

void write_first_layer(struct kernel *kernel)
{
    const struct step *step = kernel->step;
    const struct axis *axes = step->layout.axes;
    const int tile = kernel->share.tile, tiles_across = FIRST_COLUMNS / tile;
    const int quads_at_once = kernel->share.group_size / (tiles_across * FIRST_ROWS);
    const int width = (int)patch_side(&step->window, 1);
    kernel_line(kernel, "const int id = get_local_id(0);");
    kernel_line(kernel, "int i0 = group;");
    kernel_line(kernel, "const int first_quad = take_coordinate(&i0, %d) * %d;",
                kernel->share.across, quads_at_once);
    kernel_line(kernel, "const int left = take_coordinate(&i0, %s) * %d;",
                kernel_int(kernel, ph_pieces(axes[3].size, FIRST_COLUMNS)), FIRST_COLUMNS);
    kernel_line(kernel, "const int2 corner = (int2)(left, take_coordinate(&i0, %s) * %d);",
                kernel_int(kernel, ph_pieces(axes[2].size, FIRST_ROWS)), FIRST_ROWS);
    declare_taps(kernel, kernel->step);
    declare_weights(kernel, kernel->step);
    write_patch(kernel, width);

    kernel_line(kernel, "const int2 inner = (int2)(id / %d %% %d * %d, id / %d);", quads_at_once,
                tiles_across, tile, quads_at_once * tiles_across);
    kernel_line(kernel, "const int i2 = corner.y + inner.y, i3 = corner.x + inner.x;");
    kernel_line(kernel,
                "UNROLL_NEVER for (int quad = first_quad; quad < weights.quads; quad += %d) {",
                quads_at_once * kernel->share.across);
    kernel_line(kernel, "const int i1 = 4 * (quad + id %% %d);", quads_at_once);
    kernel_line(kernel, "if (i1 < 4 * weights.quads && i2 < %s) {",
                kernel_int(kernel, axes[2].size));
    kernel_line(kernel, "float4 sums[%d];", tile);
    kernel_line(kernel, "convolve_patch(sums, %d, patch, %d, %d, taps, weights, inner, i1);", tile,
                width, step->inputs[0].axes[1].size);
    write_tile(kernel);
    kernel_line(kernel, "} }");
}
