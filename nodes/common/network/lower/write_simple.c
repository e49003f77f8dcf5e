#include "network/lower/write_simple.h"

#include "network/lower/weights.h"

void declare_picture(struct kernel *kernel, const struct step *step)
{
    const struct view *input = &step->inputs[0];
    kernel_line(kernel, "const Picture input = {%s, %s, %s, %s};",
                kernel_address(kernel, input, ~1U, false), kernel_axis(kernel, input, 1),
                kernel_own_pair(kernel, input->axes[2].size, input->axes[3].size),
                kernel_own_pair(kernel, input->axes[2].step, input->axes[3].step));
}

void declare_taps(struct kernel *kernel, const struct step *step)
{
    const struct window *window = &step->window;
    kernel_line(kernel, "const Taps taps = {%s, %s, %s, %s};",
                kernel_pair(kernel, window->size[0], window->size[1]),
                kernel_own_pair(kernel, window->stride[0], window->stride[1]),
                kernel_pair(kernel, window->dilation[0], window->dilation[1]),
                kernel_own_pair(kernel, window->before[0], window->before[1]));
}

void write_image(struct kernel *kernel, const struct step *step)
{
    const struct axis *axes = step->layout.axes;
    const int rows = step->lane_axis == 1 ? 2 : 1;
    kernel_line(kernel,
                "const Footprint footprint = footprint_of((int2)(i%d, i%d), %s, image_size(%s), "
                "batch, entry, fit);",
                rows + 1, rows, kernel_pair(kernel, axes[rows].size, axes[rows + 1].size),
                kernel_buffer(kernel, step->inputs[0].buffer, false));
    kernel_line(kernel, "const float4 value = MODEL_PIXEL(footprint, %s);",
                kernel_int(kernel, axes[step->lane_axis].size));
}

void write_matrix(struct kernel *kernel)
{
    const struct view *input = &kernel->step->inputs[0];
    const int lanes = kernel->step->lane_axis;
    kernel_line(kernel, "const float4 value = load_matrix(%s, %s + lane_offsets(%s, i%d));",
                kernel_buffer(kernel, input->buffer, false),
                kernel_offset(kernel, input, 1U << lanes), kernel_axis(kernel, input, lanes),
                lanes);
}

void write_resize(struct kernel *kernel)
{
    const struct step *step = kernel->step;
    const int reach = resize_reach(&step->operation->sampling);
    const char *table = kernel_buffer(kernel, pack_resize(kernel->arena, step), false);
    declare_picture(kernel, kernel->step);
    kernel_line(
        kernel,
        "const float4 value = resize_pixel(input, %d, %s + (%s + i3) * %d, %s + i2 * %d, i1);",
        reach, table, kernel_own(kernel, step->layout.axes[2].size), 1 + reach, table, 1 + reach);
}

void write_gather(struct kernel *kernel)
{
    const struct step *step = kernel->step;
    const struct view *source = &step->inputs[0], *given = &step->inputs[1];
    const int axis = step->operation->axis;
    /* Both get the output's axes, and no step along those of the other. */
    struct view data = step->layout, indices = step->layout;
    for (int i = 0; i < data.rank; i++) {
        const struct axis still = {.size = data.axes[i].size};
        const bool is_of_indices = i >= axis && i < axis + given->rank;
        data.axes[i] = is_of_indices ? still : source->axes[i < axis ? i : i - given->rank + 1];
        indices.axes[i] = is_of_indices ? given->axes[i - axis] : still;
    }
    data.buffer = source->buffer;
    data.offset = source->offset;
    indices.buffer = given->buffer;
    indices.offset = given->offset;
    kernel_line(kernel, "const int4 offsets = gathered_offsets(%s, %s) + offsets_at(%s, %s);",
                kernel_axis(kernel, source, axis), kernel_load(kernel, &indices, step->lane_axis),
                kernel_axis(kernel, &data, step->lane_axis),
                kernel_lanes(kernel, step, step->lane_axis));
    kernel_line(kernel, "const float4 value = load_scattered(%s, offsets);",
                kernel_address(kernel, &data, 1U << step->lane_axis, false));
}
