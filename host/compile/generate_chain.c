#include "compile/generate_chain.h"

#include "compile/generate_operand.h"
#include "compile/literal.h"

/* A resource whose pixels the function holds. */
struct held {
    const struct resource *resource;
    const char *name;
    bool is_exact;  /* as loaded, so it needs no rounding */
    bool is_single; /* one pixel for all */
};

struct chain {
    struct program_text *program;
    struct arena *arena;
    const struct pass *pass;
    const struct argument *owner;
    struct text parameters, arguments, body;
    string_list captured;
    LIST(struct held) held;
};

/* Hands one of the kernel's variables to the function, and returns its name. */
static const char *capture(struct chain *chain, const struct argument *argument)
{
    const char *name = operand_name(chain->program, chain->pass, argument);
    if (argument->resource->storage == STORAGE_LITERAL ||
        index_of(name, chain->captured.items, chain->captured.count) >= 0)
        return name;
    APPEND(chain->arena, chain->captured, name);
    text_add(&chain->parameters, ", %s %s", operand_type(chain->program, argument), name);
    text_add(&chain->arguments, ", %s", name);
    if (argument->resource->layout.is_texture) {
        text_add(&chain->parameters, ", %s image2d_t %s_data",
                 argument->writes ? "write_only" : "read_only", name);
        text_add(&chain->arguments, ", %s_data", name);
    }
    return name;
}

static struct held *hold(struct chain *chain, const struct resource *resource, const char *pixels)
{
    struct held *held = NEW(chain->arena, struct held, resource,
                            .name = arena_format(chain->arena, "ph_pixels%d", chain->held.count));
    APPEND(chain->arena, chain->held, held);
    text_add(&chain->body, "    Quad %s = %s;\n", held->name, pixels);
    return held;
}

static const struct held *load(struct chain *chain, const struct argument *argument)
{
    const struct resource *resource = argument->resource;
    EACH (held, chain->held)
        if (held->resource == resource)
            return held;

    const ph_shape *size = &chain->owner->resource->shape;
    bool is_single = resource->shape.width != size->width || resource->shape.height != size->height;
    const char *where = is_single ? "0, 0, 1" : "ph_x, ph_y, ph_count";
    const char *pixels = NULL;
    if (resource->storage == STORAGE_UNLINKED) {
        is_single = true;
        pixels = arena_format(chain->arena, "quad_of(%s)",
                              literal(chain->arena, PH_TYPE_COLOR, resource->numbers));
    } else if (resource->layout.is_texture) {
        const char *image = capture(chain, argument);
        pixels = arena_format(chain->arena, "read_texture(%s_data, %s, %s)", image, image, where);
    } else {
        pixels = arena_format(chain->arena, "read_pixels(%s, %s)", capture(chain, argument), where);
    }
    struct held *held = hold(chain, resource, pixels);
    held->is_exact = true;
    held->is_single = is_single;
    return held;
}

static void store(struct chain *chain, const struct argument *argument, const struct held *held)
{
    if (argument->resource->storage == STORAGE_FUSED)
        return;
    const char *image = capture(chain, argument);
    if (argument->resource->layout.is_texture)
        text_add(&chain->body, "    write_texture(%s_data, ", image);
    else
        text_add(&chain->body, "    write_pixels(");
    text_add(&chain->body, "%s, ph_x, ph_y, ph_count, %s);\n", image, held->name);
}

static const char *pixel_of(const struct chain *chain, const struct held *held)
{
    const char *pixel =
        arena_format(chain->arena, "%s.at[%s]", held->name, held->is_single ? "0" : "ph_i");
    return held->is_exact
               ? pixel
               : arena_format(chain->arena, "as_stored(%s, %s)",
                              format_macro(chain->arena, held->resource->shape.format), pixel);
}

static const char *input_expression(struct chain *chain, const struct argument *argument)
{
    const char *type = argument->parameter->type;
    switch (argument->access) {
    case ACCESS_PIXEL:
        return arena_format(chain->arena, "%s%s", pixel_of(chain, load(chain, argument)),
                            same(type, "float")    ? ".x"
                            : same(type, "float2") ? ".xy"
                            : same(type, "float3") ? ".xyz"
                                                   : "");
    case ACCESS_POSITION:
        return arena_format(chain->arena, "(int2)(min(ph_x + ph_i, %s.width - 1), ph_y)",
                            capture(chain, chain->owner));
    case ACCESS_SIZE:
        return arena_format(chain->arena, "image_size(%s)", capture(chain, chain->owner));
    default: return capture(chain, argument);
    }
}

static bool is_result(const struct argument *argument)
{
    return argument->access == ACCESS_PIXEL && argument->writes;
}

/* What goes with a colour that comes as a float3. Between images of one format it is passed on as
 * it is, since rounding it once, when it is used, gives the same as rounding it each time. */
static const char *alpha_of_input(struct chain *chain, const struct call *call, ph_format format)
{
    EACH (argument, call->arguments) {
        if (argument->access != ACCESS_PIXEL || argument->writes ||
            !same(argument->parameter->binds, "input"))
            continue;
        struct held input = *load(chain, argument);
        input.is_exact |= input.resource->shape.format == format;
        return arena_format(chain->arena, "%s.w", pixel_of(chain, &input));
    }
    return "1";
}

static void add_call(struct chain *chain, const struct call *call)
{
    struct text before = {.arena = chain->arena};
    struct text arguments = {.arena = chain->arena};
    struct text after = {.arena = chain->arena};
    const char *assignment = "";
    EACH (argument, call->arguments) {
        const char *comma = arguments.length ? ", " : "";
        if (!is_result(argument)) {
            text_add(&arguments, "%s%s", comma, input_expression(chain, argument));
            continue;
        }
        const char *type = argument->parameter ? argument->parameter->type : call->function->result;
        const char *name = hold(chain, argument->resource, "quad_of(0)")->name;
        text_add(&before, "        %s %s_result = 0;\n", type, name);
        if (same(type, "float3"))
            text_add(&after, "        %s.at[ph_i] = (float4)(%s_result, %s);\n", name, name,
                     alpha_of_input(chain, call, argument->resource->shape.format));
        else
            text_add(&after, "        %s.at[ph_i] = pixel_from_%s(%s_result);\n", name, type, name);
        if (argument->parameter)
            text_add(&arguments, "%s&%s_result", comma, name);
        else
            assignment = arena_format(chain->arena, "%s_result = ", name);
    }
    text_add(&chain->body, "    FOR_PIXELS(ph_i, ph_count) {\n%s        %s%s(%s);\n%s    }\n",
             text_string(&before), assignment, add_pixel_function(chain->program, call),
             text_string(&arguments), text_string(&after));
}

const char *add_chain(struct program_text *program, const struct pass *pass,
                      const struct argument *owner)
{
    struct arena *arena = program->arena;
    const struct text empty = {.arena = arena};
    struct chain chain = {program, arena, pass, owner, empty, empty, .body = empty};
    program->has_chains = true;
    if (owner->writes)
        hold(&chain, owner->resource, "ph_given");
    EACH (call, owner->chain)
        add_call(&chain, call);

    /* Stores come last, so that no load has to wait behind one. */
    EACH (call, owner->chain)
        EACH (argument, call->arguments)
            if (is_result(argument))
                store(&chain, argument, load(&chain, argument));
    const struct held *own = load(&chain, owner);
    if (owner->writes)
        store(&chain, owner, own);
    else
        text_add(&chain.body, "    FOR_PIXELS(ph_i, ph_count) { ph_given.at[ph_i] = %s; }\n",
                 pixel_of(&chain, own));

    const char *tail = arena_format(
        arena, "(int ph_x, int ph_y, int ph_count, Quad ph_given%s)\n{\n%s    return ph_given;\n}",
        text_string(&chain.parameters), text_string(&chain.body));
    return arena_format(arena, "%s(ph_x, ph_y, ph_count, ph_given%s)",
                        add_function(program, &program->chains, "ph_chain", "INLINE Quad ", tail),
                        text_string(&chain.arguments));
}
