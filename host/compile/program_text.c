#include "compile/program_text.h"

#include "compile/literal.h"

static bool is_first_use(struct program_text *program, const char *name)
{
    if (map_get(&program->included, name))
        return false;
    map_put(program->arena, &program->included, name, program);
    return true;
}

const char *record_type(struct program_text *program, const ph_record *record)
{
    const char *name = camel_case(program->arena, record->name);
    if (!is_first_use(program, record->name))
        return name;
    text_add(&program->records, "typedef struct {");
    for (int i = 0; i < record->field_count; i++)
        text_add(&program->records, " %s %s;", stored_type(record->fields[i].type),
                 record->fields[i].name);
    text_add(&program->records, " } %s;\nDECLARE_LIST(%s);\n", name, name);
    return name;
}

static void add_library(struct program_text *program, const struct source *library)
{
    if (!is_first_use(program, library->path))
        return;
    text_add(&program->libraries, "%s", library->text);
    EACH (name, library->names)
        map_put(program->arena, &program->declared, name, program);
}

static void add_libraries(struct program_text *program, const struct source *source)
{
    EACH (library, source->libraries)
        add_library(program, library);
}

void add_with_libraries(struct program_text *program, const struct source *source)
{
    add_libraries(program, source);
    add_library(program, source);
}

struct macros {
    struct text *text;
    string_list names;
};

static void define(struct macros *macros, const char *name, const char *value)
{
    text_add(macros->text, "#undef %s\n#define %s %s\n", name, name, value);
    APPEND(macros->text->arena, macros->names, name);
}

static void define_for_pin(struct macros *macros, const char *pin, const char *suffix,
                           const char *value)
{
    struct arena *arena = macros->text->arena;
    define(macros, upper_case(arena, arena_format(arena, "%s_%s", pin, suffix)), value);
}

static void define_list(struct program_text *program, struct macros *macros, const char *pin,
                        const ph_record *record)
{
    struct arena *arena = program->arena;
    const char *type = record_type(program, record);
    define_for_pin(macros, pin, "record", type);
    define_for_pin(macros, pin, "list", arena_format(arena, "%sList", type));
    for (int i = 0; i < record->field_count; i++)
        define_for_pin(macros, pin, arena_format(arena, "has_%s", record->fields[i].name), "1");
}

static void define_resource(struct program_text *program, struct macros *macros, const char *name,
                            const struct ph_resource *handle)
{
    struct arena *arena = program->arena;
    const struct resource *resource = handle->resource;
    /* The options of a pin named "format" would replace FORMAT_R8 and the rest. */
    for (int i = 0; handle->pin && !same(name, "format") && i < handle->pin->options.count; i++)
        define_for_pin(macros, name, handle->pin->options.items[i], arena_format(arena, "%d", i));
    if (resource->storage == STORAGE_LITERAL)
        define(macros, upper_case(arena, name),
               literal(arena, resource->shape.type, resource->numbers));
    if (resource->record)
        define_list(program, macros, name, resource->record);
    if (resource->shape.format) {
        const ph_format format = resource->shape.format;
        define_for_pin(macros, name, "format", format_macro(arena, format));
        define_for_pin(macros, name, "channels",
                       arena_format(arena, "%d", format_channels(format)));
    }
}

static void define_pins(struct program_text *program, struct macros *macros,
                        const struct planned_node *node)
{
    EACH (handle, node->inputs)
        define_resource(program, macros, handle->name, handle);
    EACH (handle, node->outputs)
        define_resource(program, macros,
                        pin_find(&node->type->inputs, handle->name)
                            ? arena_format(program->arena, "%s_out", handle->name)
                            : handle->name,
                        handle);
}

/* What a node's code may know at compile time: options, variants, formats and records. */
static void define_node(struct program_text *program, struct macros *macros,
                        const struct planned_node *node)
{
    add_libraries(program, node->source);
    if (node->source == node->type->source)
        define_pins(program, macros, node);
    EACH (handle, node->owned)
        if (handle->resource->record)
            record_type(program, handle->resource->record);
    for (int i = 0; i < node->macro_names.count; i++)
        define(macros, node->macro_names.items[i], node->macro_texts.items[i]);
}

void add_own_code(struct program_text *program, const struct planned_node *node)
{
    define_node(program, &(struct macros){.text = &program->own_code}, node);
    if (node->functions) {
        add_with_libraries(program, node->compiler->network->registry->kernels.formula);
        text_add(&program->own_code, "%s", node->functions);
    }
    text_add(&program->own_code, "%s", node->source->text);
}

const char *add_pixel_function(struct program_text *program, const struct call *call)
{
    const struct source *source = call->function->source;
    if (!call->node) {
        add_with_libraries(program, source);
        return call->function->name;
    }
    const int number = program->pixel_function_count++;
    struct macros macros = {.text = &program->pixel_functions};
    define_node(program, &macros, call->node);
    EACH (name, source->names)
        define(&macros, name, arena_format(program->arena, "node%d_%s", number, name));
    text_add(macros.text, "%s", source->text);
    EACH (name, macros.names)
        text_add(macros.text, "#undef %s\n", name);
    EACH (name, source->macros)
        text_add(macros.text, "#undef %s\n", name);
    return arena_format(program->arena, "node%d_%s", number, call->function->name);
}

const char *add_function(struct program_text *program, struct text *part, const char *stem,
                         const char *head, const char *tail)
{
    const char *key = arena_format(program->arena, "%s%s%s", head, stem, tail);
    char *name = map_get(&program->functions, key);
    if (name)
        return name;
    name = arena_format(program->arena, "%s_%d", stem, (int)program->functions.count);
    map_put(program->arena, &program->functions, key, name);
    text_add(part, "\n#line 1 \"<Pinhole: %s>\"\n%s%s%s\n", name, head, name, tail);
    return name;
}
