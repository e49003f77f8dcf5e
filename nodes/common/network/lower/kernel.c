#include "network/lower/kernel.h"

#include "network/lower/pool.h"

void kernel_line(struct kernel *kernel, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *line = arena_vformat(kernel->arena, format, arguments);
    va_end(arguments);
    text_add(&kernel->body, "    %s\n", line);
}

void kernel_cut_ending(struct kernel *kernel, size_t start)
{
    text_add(&kernel->ending, "%s", kernel->body.data + start);
    kernel->ending_at = kernel->body.length = start;
    kernel->body.data[start] = '\0';
}

void kernel_share_memory(struct kernel *kernel, int count)
{
    if (kernel->shared_count < count * kernel->share.group_size)
        kernel->shared_count = count * kernel->share.group_size;
}

const char *kernel_int(struct kernel *kernel, int number)
{
    if (!kernel->is_for_cpu || kernel->number_count == MAX_KERNEL_NUMBERS)
        return arena_format(kernel->arena, "%d", number);
    kernel->numbers[kernel->number_count] = number;
    return arena_format(kernel->arena, "numbers[%d]", kernel->number_count++);
}

const char *kernel_float(struct kernel *kernel, float number)
{
    int bits;
    memcpy(&bits, &number, sizeof(bits));
    return arena_format(kernel->arena, "as_float((int)%s)", kernel_int(kernel, bits));
}

const char *kernel_always_own(struct kernel *kernel, int number)
{
    APPEND(kernel->arena, kernel->own, arena_copy(kernel->arena, &number, sizeof(number)));
    return arena_format(kernel->arena, "own[%d]", kernel->own.count - 1);
}

const char *kernel_own(struct kernel *kernel, int number)
{
    return kernel->is_chained ? kernel_always_own(kernel, number) : kernel_int(kernel, number);
}

const char *kernel_own_pair(struct kernel *kernel, int down, int across)
{
    return arena_format(kernel->arena, "(int2)(%s, %s)", kernel_own(kernel, across),
                        kernel_own(kernel, down));
}

const char *kernel_pair(struct kernel *kernel, int down, int across)
{
    return arena_format(kernel->arena, "(int2)(%s, %s)", kernel_int(kernel, across),
                        kernel_int(kernel, down));
}

static const char *add_parameter(struct kernel *kernel, struct buffer *buffer, const char *type,
                                 const char *name)
{
    struct launch *launch = kernel->launch;
    text_add(&kernel->parameters, "%s%s%s", launch->binding_count ? ", " : "", type, name);
    launch->buffers[launch->binding_count] = buffer;
    launch->names[launch->binding_count++] = name;
    return name;
}

static const char *parameter_for(struct kernel *kernel, struct buffer *buffer, bool writes)
{
    const struct launch *launch = kernel->launch;
    for (int i = 0; i < launch->binding_count; i++)
        if (launch->buffers[i] == buffer)
            return launch->names[i];
    const char *name = arena_format(kernel->arena, "buffer%d", launch->binding_count);
    switch (buffer->kind) {
    case BUFFER_MATRIX_IN: return add_parameter(kernel, buffer, "const Matrix ", name);
    case BUFFER_MATRIX_OUT: return add_parameter(kernel, buffer, "Matrix ", name);
    case BUFFER_IMAGE_OUT: return add_parameter(kernel, buffer, "Sink ", name);
    case BUFFER_IMAGE_IN:
        add_parameter(kernel, buffer, "Source ", "image");
        text_add(&kernel->parameters,
                 ", int batch, int fit, int order, float4 scale, float4 offset");
        return "image";
    default:
        return add_parameter(kernel, buffer, writes ? "global float *" : "global const float *",
                             name);
    }
}

const char *kernel_buffer(struct kernel *kernel, struct buffer *buffer, bool writes)
{
    if (buffer->kind == BUFFER_TABLE && !buffer->pool)
        pool_table(kernel->arena, kernel->constants, buffer);
    if (!buffer->pool)
        return parameter_for(kernel, buffer, writes);
    return arena_format(kernel->arena, "(%s + %s)",
                        parameter_for(kernel, buffer->pool, buffer->kind == BUFFER_SCRATCH),
                        kernel_always_own(kernel, buffer->start));
}

const char *kernel_table(struct kernel *kernel, const int *numbers, int count)
{
    struct buffer *table = NEW(kernel->arena, struct buffer, BUFFER_TABLE, count, .data = numbers);
    pool_table(kernel->arena, kernel->constants, table);
    return arena_format(kernel->arena, "(global const int *)%s + %d",
                        parameter_for(kernel, table->pool, false), table->start);
}

const char *kernel_axis(struct kernel *kernel, const struct view *view, int axis)
{
    const struct axis along = view->axes[axis];
    /* A matrix is only as aligned as its owner made it. */
    const bool is_packed = view->buffer->kind != BUFFER_MATRIX_IN &&
                           view->buffer->kind != BUFFER_MATRIX_OUT && view_is_packed(view, axis);
    return arena_format(kernel->arena, "axis_of(%s, %s, %s, %s, %s)",
                        kernel_own(kernel, along.size), kernel_int(kernel, along.step),
                        kernel_int(kernel, along.inner), kernel_int(kernel, along.outer_step),
                        kernel_int(kernel, is_packed));
}

const char *kernel_lanes(struct kernel *kernel, const struct step *step, int axis)
{
    if (axis != step->lane_axis)
        return arena_format(kernel->arena, "(int4)(i%d)", axis);
    return arena_format(kernel->arena, "lanes_from(i%d, %s)", axis,
                        kernel_own(kernel, step->layout.axes[axis].size));
}

const char *kernel_offset(struct kernel *kernel, const struct view *view, unsigned skipped)
{
    struct text sum = {.arena = kernel->arena};
    text_add(&sum, "(%s", kernel_own(kernel, view->offset));
    if (view->buffer->kind != BUFFER_TABLE)
        text_add(&sum, " + entry * %s", kernel_int(kernel, entry_step(view->buffer)));
    for (int i = 0; i < view->rank; i++) {
        if (skipped >> i & 1)
            continue;
        if (view->axes[i].inner)
            text_add(&sum, " + offset_at(%s, i%d)", kernel_axis(kernel, view, i), i);
        else
            text_add(&sum, " + i%d * %s", i, kernel_own(kernel, view->axes[i].step));
    }
    text_add(&sum, ")");
    return sum.data;
}

const char *kernel_address(struct kernel *kernel, const struct view *view, unsigned skipped,
                           bool writes)
{
    const char *data = kernel_buffer(kernel, view->buffer, writes);
    if (view->buffer->kind == BUFFER_MATRIX_OUT)
        data = arena_format(kernel->arena, "(global float *)%s.data", data);
    return arena_format(kernel->arena, "%s + %s", data, kernel_offset(kernel, view, skipped));
}

const char *kernel_load(struct kernel *kernel, const struct view *view, int lane_axis)
{
    return arena_format(kernel->arena, "load_lanes(%s, %s, i%d)",
                        kernel_address(kernel, view, 1U << lane_axis, false),
                        kernel_axis(kernel, view, lane_axis), lane_axis);
}

const char *kernel_finish(struct kernel *kernel)
{
    struct arena *arena = kernel->arena;
    if (kernel->is_for_cpu) {
        const void *data = arena_copy(arena, kernel->numbers, sizeof(int) * kernel->number_count);
        add_parameter(kernel,
                      NEW(arena, struct buffer, BUFFER_TABLE, kernel->number_count,
                          .name = "numbers", .data = data),
                      "global const int *", "numbers");
    }
    const char *shared =
        kernel->shared_count
            ? arena_format(arena, "    local float4 shared[%d];\n", kernel->shared_count)
            : "";
    return arena_format(arena, "(%s, int count)\n{\n%s%s}\n", kernel->parameters.data, shared,
                        kernel->body.data);
}
