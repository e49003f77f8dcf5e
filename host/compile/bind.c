#include "compile/bind.h"

#include "compile/build.h"
#include "compile/node.h"

int parameter_numbers(const char *type)
{
    static const struct {
        const char *name;
        int numbers;
    } types[] = {{"bool", 1}, {"int", 1},    {"uint", 1}, {"float", 1}, {"float2", 2},
                 {"int2", 2}, {"float4", 4}, {"int4", 4}, {"Mat3", 9}};
    for (int i = 0; i < COUNT_OF(types); i++)
        if (same(types[i].name, type))
            return types[i].numbers;
    return 0;
}

static bool is_pixel_type(const char *type)
{
    return same(type, "float") || same(type, "float2") || same(type, "float3") ||
           same(type, "float4");
}

struct ph_resource *find_resource(const struct planned_node *node, const char *name,
                                  bool prefer_output)
{
    for (int i = node->owned.count - 1; i >= 0; i--)
        if (same(node->owned.items[i]->name, name))
            return node->owned.items[i];
    const struct terminal *terminal = node_terminal(node, name, prefer_output);
    EACH (handle, *(terminal && terminal->is_output ? &node->outputs : &node->inputs))
        if (terminal && handle->pin == terminal->pin)
            return handle;
    return NULL;
}

/* One that the executor moves on. It is made when it is first asked for. */
static struct resource *moving_setting(struct compiler *compiler, struct resource **setting,
                                       const char *name, ph_type type, stream_set streams)
{
    if (!*setting) {
        *setting = add_setting(compiler, name, type, &(double){0});
        (*setting)->streams = streams;
    }
    return *setting;
}

/* The values that any kernel may ask for. */
static struct resource *find_builtin(struct planned_node *node, const char *name, int iteration)
{
    struct compiler *compiler = node->compiler;
    const double number = iteration;
    if (same(name, "iteration"))
        return add_setting(compiler, "iteration", PH_TYPE_INT, &number);
    if (same(name, "frame"))
        return moving_setting(compiler, &compiler->plan->clock, name, PH_TYPE_INT, CLOCK_STREAM);
    if (same(name, "time") && node->ignores_time)
        return add_setting(compiler, "time", PH_TYPE_FLOAT, &(double){0});
    if (same(name, "time"))
        return moving_setting(compiler, &compiler->plan->time, name, PH_TYPE_FLOAT, TIME_STREAM);
    if (!has_word("age new_frame delta", name))
        return NULL;
    if (!node->history)
        node_fail(node, "a kernel takes \"%s\", so the manifest needs \"stateful\": true", name);
    if (same(name, "delta"))
        return moving_setting(compiler, &node->history->delta, name, PH_TYPE_FLOAT, node->streams);
    return same(name, "age") ? node->age : node->new_frame;
}

static _Noreturn void fail_unbound(struct planned_node *node, const struct function *function,
                                   const char *name)
{
    struct guess guess = {.wanted = name};
    EACH (handle, node->inputs)
        guess_consider(&guess, handle->name);
    EACH (handle, node->outputs)
        guess_consider(&guess, handle->name);
    EACH (handle, node->owned)
        guess_consider(&guess, handle->name);
    node_fail(node, "%s() in %s takes \"%s\", but the node has nothing of that name%s",
              function->name, function->source->path, name, guess_hint(&guess));
}

static bool suits(const struct parameter *parameter, const struct ph_resource *handle,
                  bool in_kernel)
{
    const ph_type type = handle->resource->shape.type;
    const int numbers = parameter_numbers(parameter->type);
    const bool is_image = type == PH_TYPE_IMAGE;
    switch (parameter->kind) {
    case PARAMETER_PLAIN:
        if (is_image)
            return !in_kernel && !handle->is_writable && is_pixel_type(parameter->type);
        return numbers && numbers == type_numbers(handle->pin ? handle->pin->type : type);
    case PARAMETER_RESULT:
        return !in_kernel && is_image && handle->is_writable && is_pixel_type(parameter->type);
    case PARAMETER_POINTER: return type_is_data(type) || handle->is_writable;
    case PARAMETER_IMAGE: return is_image;
    case PARAMETER_MATRIX: return type == PH_TYPE_MATRIX;
    case PARAMETER_LIST: return type == PH_TYPE_LIST;
    case PARAMETER_SOURCE: return in_kernel && is_image;
    case PARAMETER_SINK: return in_kernel && is_image && handle->is_writable;
    default: return false;
    }
}

static const char *advice(const struct ph_resource *handle, bool in_kernel)
{
    const ph_type type = handle->pin ? handle->pin->type : handle->resource->shape.type;
    switch (type) {
    case PH_TYPE_IMAGE:
        if (in_kernel)
            return handle->is_writable ? "Image or Sink" : "const Image or Source";
        return handle->is_writable ? "the return value or a float4 *" : "float4 or const Image";
    case PH_TYPE_MATRIX: return "Matrix";
    case PH_TYPE_LIST: return "List";
    case PH_TYPE_BYTES: return "a global pointer";
    case PH_TYPE_STRING: return "nothing: only a module can read a string";
    case PH_TYPE_VEC2: return "float2";
    case PH_TYPE_MAT3: return "Mat3";
    default: return type_numbers(type) == 4 ? "float4" : type_is_whole(type) ? "int" : "float";
    }
}

static const struct ph_resource *
choose(struct planned_node *node, const struct parameter *parameter, const ph_binding *bindings)
{
    for (int i = 0; bindings && i < PH_MAX_BINDINGS && bindings[i].name; i++) {
        if (same(bindings[i].name, parameter->name) && !bindings[i].resource)
            node_fail(node, "\"%s\" is bound to NULL", parameter->name);
        if (same(bindings[i].name, parameter->name))
            return bindings[i].resource;
    }
    const bool reads = parameter->is_const || parameter->kind == PARAMETER_PLAIN ||
                       parameter->kind == PARAMETER_SOURCE;
    return find_resource(node, parameter->binds, !reads);
}

static struct argument bind_parameter(struct planned_node *node, const struct function *function,
                                      const struct parameter *parameter, const ph_binding *bindings,
                                      int iteration)
{
    const bool in_kernel = function->body != NULL;
    const struct ph_resource *handle = choose(node, parameter, bindings);
    if (!handle && !in_kernel && same(parameter->type, "int2")) {
        if (same(parameter->binds, "position"))
            return (struct argument){parameter, .access = ACCESS_POSITION};
        if (same(parameter->binds, "size"))
            return (struct argument){parameter, .access = ACCESS_SIZE};
    }
    struct ph_resource builtin = {0};
    if (!handle && (builtin.resource = find_builtin(node, parameter->binds, iteration)))
        handle = &builtin;
    if (!handle)
        fail_unbound(node, function, parameter->binds);
    if (!suits(parameter, handle, in_kernel))
        node_fail(node, "%s() in %s takes \"%s\" as %s, but it is %s; declare it as %s",
                  function->name, function->source->path, parameter->binds, parameter->type,
                  type_phrase(handle->resource->shape.type), advice(handle, in_kernel));

    struct argument argument = {parameter, handle->resource, .pin = handle->pin};
    const enum parameter_kind kind = parameter->kind;
    const bool is_image = argument.resource->shape.type == PH_TYPE_IMAGE;
    argument.writes = handle->is_writable && !parameter->is_const && kind != PARAMETER_PLAIN &&
                      kind != PARAMETER_SOURCE;
    if (is_image && (kind == PARAMETER_PLAIN || kind == PARAMETER_RESULT))
        argument.access = ACCESS_PIXEL;
    if (is_image && (kind == PARAMETER_IMAGE || kind == PARAMETER_POINTER))
        argument.resource =
            converted(node->compiler, argument.resource, argument.resource->shape.format);
    return argument;
}

static void check_bindings(struct planned_node *node, const struct function *function,
                           const ph_binding *bindings)
{
    for (int i = 0; bindings && i < PH_MAX_BINDINGS && bindings[i].name; i++) {
        struct guess guess = {.wanted = bindings[i].name};
        EACH (parameter, function->parameters)
            guess_consider(&guess, parameter->name);
        if (!guess.best || !same(guess.best, guess.wanted))
            node_fail(node, "kernel %s has no parameter \"%s\"%s", function->name, guess.wanted,
                      guess_hint(&guess));
    }
}

void bind_call(struct planned_node *node, struct call *call, const ph_binding *bindings,
               int iteration)
{
    struct arena *arena = node->compiler->arena;
    const struct function *function = call->function;
    check_bindings(node, function, bindings);
    EACH (parameter, function->parameters) {
        const struct argument argument =
            bind_parameter(node, function, parameter, bindings, iteration);
        APPEND(arena, call->arguments, arena_copy(arena, &argument, sizeof(argument)));
    }
    if (function->body || same(function->result, "void"))
        return;
    if (!is_pixel_type(function->result))
        node_fail(node, "%s() in %s must return float4, float3, float2, float or void",
                  function->name, function->source->path);
    const struct ph_resource *output = find_resource(node, "output", true);
    output = output ? output : node->outputs.items[0];
    APPEND(arena, call->arguments,
           NEW(arena, struct argument, NULL, output->resource, NULL, ACCESS_PIXEL, .writes = true));
}
