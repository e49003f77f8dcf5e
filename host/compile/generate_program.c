/* Puts together one program for each stage, from the nodes' code and what it includes. */
#include "compile/generate.h"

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

/* For the host's own files, which are libraries themselves. */
static void add_with_libraries(struct program_text *program, const struct source *source)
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

/* What a node's code may know at compile time: options, variants, formats and records. */
static void define_node(struct program_text *program, struct macros *macros,
                        const struct planned_node *node)
{
    add_libraries(program, node->type->source);
    EACH (handle, node->inputs)
        define_resource(program, macros, handle->name, handle);
    EACH (handle, node->outputs)
        define_resource(program, macros,
                        pin_find(&node->type->inputs, handle->name)
                            ? arena_format(program->arena, "%s_out", handle->name)
                            : handle->name,
                        handle);
    EACH (handle, node->owned)
        if (handle->resource->record)
            record_type(program, handle->resource->record);
    if (node->type->kind == KIND_STENCIL)
        define(macros, "STENCIL_KEEPS_ALPHA",
               same(node->type->entry->result, "float3") ? "1" : "0");
    for (int i = 0; i < node->macro_names.count; i++)
        define(macros, node->macro_names.items[i], node->macro_texts.items[i]);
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

static const char *finish(const struct program_text *program)
{
    struct text text = {.arena = program->arena};
    /* A compiler that joined one node's multiply to the next node's add would change the pixels. */
    if (program->has_chains)
        text_add(&text, "#pragma OPENCL FP_CONTRACT OFF\n");
    /* Without `static`, the compiler would also optimise all the functions that go unused. */
    text_add(&text, "#define INLINE static inline __attribute__((always_inline))\n"
                    "#define DECLARE_LIST(T) typedef struct { global T *items; "
                    "global int *count, *found; int capacity; bool is_linked; } T##List\n");
    text_add(&text, "#define HAS_ODD_IMAGES %d\n", program->has_odd_images);
    for (ph_format format = 1; format < FORMAT_COUNT; format++)
        text_add(&text, "#define %s %d\n", format_macro(program->arena, format), format);
    const struct text *parts[] = {&program->records, &program->libraries, &program->pixel_functions,
                                  &program->chains,  &program->own_code,  &program->kernels};
    for (int i = 0; i < COUNT_OF(parts); i++)
        text_append(&text, text_string(parts[i]), parts[i]->length);
    return text.data;
}

/* Large graphs have the same text many times over, so the plan keeps one copy of each. */
static const char *keep_source(struct compiler *compiler, struct map *sources, const char *text)
{
    char *kept = map_get(sources, text);
    if (!kept) {
        kept = arena_string(compiler->arena, text, strlen(text));
        map_put(compiler->arena, sources, kept, kept);
    }
    return kept;
}

/* A fused node may bring a library that has one of the names in `own`. */
static void rename_clashes(struct program_text *program, const struct source *own)
{
    EACH (name, own->names)
        if (map_get(&program->declared, name))
            text_add(&program->chains, "#define %s ph_own_%s\n", name, name);
}

/* `arena` lasts only for this stage. */
static void generate_stage(struct compiler *compiler, const struct stage *stage,
                           struct arena *arena, struct map *sources)
{
    const struct text empty = {.arena = arena};
    struct program_text text = {arena, empty, empty, empty, empty, empty, .kernels = empty};
    struct program *program = NULL;
    const struct source *own = NULL;
    EACH (pass, stage->passes) {
        if (pass->kind != PASS_KERNEL)
            continue;
        const struct planned_node *node = pass->call.node;
        if (!program) {
            program = NEW(compiler->arena, struct program, NULL, pass->where,
                          compiler->plan->programs.count);
            add_with_libraries(&text, compiler->network->registry->kernels.pointwise);
            if (node && node->type->kind == KIND_STENCIL)
                add_with_libraries(&text, pass->call.function->source);
            if (node) {
                define_node(&text, &(struct macros){.text = &text.own_code}, node);
                own = node->type->source;
                text_add(&text.own_code, "%s", own->text);
            }
        }
        pass->program = program;
        pass->kernel = arena_format(compiler->arena, "%s", add_kernel(&text, pass));
    }
    if (own)
        rename_clashes(&text, own);
    if (program) {
        program->source = keep_source(compiler, sources, finish(&text));
        APPEND(compiler->arena, compiler->plan->programs, program);
    }
}

static void free_arena(void *arena)
{
    arena_free(arena);
}

void generate_programs(struct compiler *compiler)
{
    struct arena *scratch = arena_own(
        compiler->arena,
        NEW(compiler->arena, struct arena, .out_of_memory = compiler->arena->out_of_memory),
        free_arena);
    struct map sources = {0};
    EACH (stage, compiler->plan->stages) {
        generate_stage(compiler, stage, scratch, &sources);
        arena_free(scratch);
    }
}
