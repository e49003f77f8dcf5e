#include "compile/build.h"

#include "compile/node.h"

enum { MAX_PASSES = 200000, LIST_COPIERS = 16384, MATRIX_COPIERS = 1 << 19 };

struct resource *add_resource(struct compiler *compiler, const char *name, ph_shape shape,
                              enum storage storage)
{
    struct resource *resource =
        NEW(compiler->arena, struct resource, compiler->plan->resources.count, name, shape,
            {.format = shape.format}, registry_record(compiler->network->registry, shape.record),
            storage, .slot = -1);
    APPEND(compiler->arena, compiler->plan->resources, resource);
    return resource;
}

struct resource *add_setting(struct compiler *compiler, const char *name, ph_type type,
                             const double *numbers)
{
    struct resource *setting =
        add_resource(compiler, name, (ph_shape){.type = type}, STORAGE_SETTING);
    setting->numbers = arena_copy(compiler->arena, numbers, sizeof(double) * type_numbers(type));
    return setting;
}

struct history *add_history(struct compiler *compiler, const char *name, stream_set streams)
{
    const double zero = 0;
    struct history *history = NEW(compiler->arena, struct history, name, streams,
                                  .age = add_setting(compiler, "age", PH_TYPE_INT, &zero));
    history->new_frame = add_setting(compiler, "new_frame", PH_TYPE_BOOL, &zero);
    history->reset = add_setting(compiler, "reset", PH_TYPE_BANG, &zero);
    history->age->streams = history->new_frame->streams = streams;
    APPEND(compiler->arena, compiler->plan->histories, history);
    return history;
}

struct resource *add_state(struct compiler *compiler, struct history *history, const char *name,
                           ph_shape shape)
{
    struct resource *state = add_resource(compiler, name, shape, STORAGE_STATE);
    state->streams = history->streams;
    APPEND(compiler->arena, history->states, state);
    return state;
}

struct pass *new_pass(struct compiler *compiler, enum pass_kind kind, const char *name,
                      const char *where)
{
    compiler->pass_count++;
    return NEW(compiler->arena, struct pass, kind, .name = name, .where = where);
}

void add_argument(struct compiler *compiler, struct call *call, struct resource *resource,
                  const struct pin *pin, bool writes)
{
    APPEND(
        compiler->arena, call->arguments,
        NEW(compiler->arena, struct argument, .resource = resource, .pin = pin, .writes = writes));
}

static void add_to_stage(struct compiler *compiler, struct stage *stage, struct pass *pass)
{
    pass->stage = stage;
    APPEND(compiler->arena, stage->passes, pass);
}

static void add_stage(struct compiler *compiler, struct stage *stage)
{
    stage->index = compiler->plan->stages.count;
    APPEND(compiler->arena, compiler->plan->stages, stage);
}

struct stage *add_host_stage(struct compiler *compiler)
{
    struct stage *stage = NEW(compiler->arena, struct stage, .index = 0);
    add_stage(compiler, stage);
    return stage;
}

struct pass *add_node_pass(struct planned_node *node, enum pass_kind kind, const char *name)
{
    struct compiler *compiler = node->compiler;
    if (compiler->pass_count >= MAX_PASSES)
        node_fail(node, "the plan has reached the limit of %d passes", MAX_PASSES);
    struct pass *pass = new_pass(compiler, kind, name, node->node->where);
    pass->owner = node->node->name;
    pass->call = (struct call){.node = node, .label = node->node->name};
    if (!node->stage)
        node->stage = NEW(compiler->arena, struct stage, .index = 0);
    add_to_stage(compiler, node->stage, pass);
    return pass;
}

/* A stage joins the plan only now, so that the conversions that it asked for come before it. */
void close_stage(struct planned_node *node)
{
    if (node->stage)
        add_stage(node->compiler, node->stage);
    node->stage = NULL;
}

/* Any will do for a plan that is not to run. */
static struct launch_shape launch_shape(const struct compiler *compiler)
{
    const struct launch_shape given = compiler->request->launch;
    return given.rows ? given : (struct launch_shape){1, 1, 1};
}

void set_grid(const struct compiler *compiler, struct pass *pass, const int32_t grid[3],
              const int32_t group[3])
{
    const int32_t row[3] = {256, 1, 1};
    const int32_t tile[3] = {launch_shape(compiler).width, launch_shape(compiler).height, 1};
    if (!group[0])
        group = grid[1] ? tile : row;
    for (int i = 0; i < 3; i++) {
        pass->group[i] = group[i] ? group[i] : 1;
        pass->grid[i] = ((grid[i] ? grid[i] : 1) + pass->group[i] - 1) / pass->group[i];
        pass->grid[i] *= pass->group[i];
    }
}

struct pass *add_pointwise(struct compiler *compiler, struct call *call, const ph_shape *size,
                           const char *where)
{
    const struct source *source = compiler->network->registry->kernels.pointwise;
    struct pass *pass = new_pass(compiler, PASS_KERNEL, "pointwise", where);
    pass->is_pointwise = true;
    pass->owner = call->node ? call->node->node->name : NULL;
    pass->call.function = source_find(source, "pointwise");
    const int32_t items[3] = {ph_pieces(size->width, POINTWISE_PIXELS),
                              ph_pieces(size->height, launch_shape(compiler).rows)};
    set_grid(compiler, pass, items, (int32_t[3]){0});

    const ph_shape grid = ph_image(PH_FORMAT_RGBA32F, size->width, size->height);
    add_argument(compiler, &pass->call, add_resource(compiler, "grid", grid, STORAGE_FUSED), NULL,
                 true);
    struct argument *sink = pass->call.arguments.items[0];
    sink->parameter = pass->call.function->parameters.items[0];
    APPEND(compiler->arena, sink->chain, call);
    add_to_stage(compiler, add_host_stage(compiler), pass);
    return pass;
}

void add_host_kernel(struct compiler *compiler, struct stage *stage, const struct function *kernel,
                     const char *label, struct resource *const *operands, int items)
{
    struct pass *pass = new_pass(compiler, PASS_KERNEL, kernel->name, compiler->network->path);
    pass->call = (struct call){kernel, .label = label};
    EACH (parameter, kernel->parameters)
        APPEND(compiler->arena, pass->call.arguments,
               NEW(compiler->arena, struct argument, parameter, *operands++,
                   .writes = parameter->kind != PARAMETER_PLAIN && !parameter->is_const));
    set_grid(compiler, pass, (int32_t[3]){items}, (int32_t[3]){items == 1});
    add_to_stage(compiler, stage, pass);
}

void add_list_copy(struct compiler *compiler, struct resource *from, struct resource *to)
{
    const struct source *source = compiler->network->registry->kernels.convert;
    add_host_kernel(compiler, add_host_stage(compiler), source_find(source, "share_list"), to->name,
                    (struct resource *[]){from, to}, LIST_COPIERS);
}

void add_list_delay(struct compiler *compiler, struct resource *list, struct resource *state)
{
    const struct source *source = compiler->network->registry->kernels.convert;
    const int64_t words = shape_planes(&state->shape).bytes / 4;
    add_host_kernel(compiler, add_host_stage(compiler), source_find(source, "remember_list"),
                    state->name, (struct resource *[]){list, state},
                    words < LIST_COPIERS ? (int)words : LIST_COPIERS);
}

void add_matrix_copy(struct compiler *compiler, struct resource *from, struct resource *to)
{
    const struct source *source = compiler->network->registry->kernels.convert;
    const int64_t words = shape_planes(&to->shape).bytes / 4;
    add_host_kernel(compiler, add_host_stage(compiler),
                    source_find(source, from->layout.is_bare ? "take_matrix" : "share_matrix"),
                    to->name, (struct resource *[]){from, to},
                    words < MATRIX_COPIERS ? (int)words : MATRIX_COPIERS);
}

struct pass *add_host_pointwise(struct compiler *compiler, const char *function, const char *label,
                                struct resource *const *inputs, struct resource *result)
{
    const struct source *source = compiler->network->registry->kernels.convert;
    struct call *call =
        NEW(compiler->arena, struct call, source_find(source, function), .label = label);
    EACH (parameter, call->function->parameters) {
        struct resource *input = *inputs++;
        APPEND(compiler->arena, call->arguments,
               NEW(compiler->arena, struct argument, parameter, input,
                   .access = is_value(input) ? ACCESS_WHOLE : ACCESS_PIXEL));
    }
    APPEND(compiler->arena, call->arguments,
           NEW(compiler->arena, struct argument, NULL, result, NULL, ACCESS_PIXEL, .writes = true));
    return add_pointwise(compiler, call, &result->shape, compiler->network->path);
}

struct pass *add_copy(struct compiler *compiler, const char *label, struct resource *from,
                      struct resource *to)
{
    const bool to_grey =
        format_channels(from->shape.format) > 2 && format_channels(to->shape.format) == 1;
    return add_host_pointwise(compiler, to_grey ? "ph_to_grey" : "ph_copy", label, &from, to);
}

struct resource *converted(struct compiler *compiler, struct resource *image, ph_format format)
{
    const struct layout *layout = &image->layout;
    if (layout->format == format && !layout->is_texture && !layout->is_ragged)
        return image;
    struct arena *arena = compiler->arena;
    const char *key = arena_format(arena, "%d %d", image->index, format);
    struct resource *result = map_get(&compiler->conversions, key);
    if (result)
        return result;

    const char *name = arena_format(arena, "%s as %s", image->name, format_name(format));
    result = add_resource(compiler, name, ph_image(format, image->shape.width, image->shape.height),
                          STORAGE_TEMPORARY);
    add_copy(compiler, name, image, result);
    map_put(arena, &compiler->conversions, key, result);
    APPEND(arena, compiler->plan->conversions,
           arena_format(arena, "%s: %s to %s", image->name,
                        layout->is_texture         ? "an OpenCL image"
                        : layout->format == format ? "unaligned rows"
                                                   : format_name(layout->format),
                        format_name(format)));
    return result;
}
