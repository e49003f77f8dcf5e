#include "runtime/overflow.h"

struct note {
    struct overflows *told;
    const char *name;
    int32_t capacity;
};

static void add_note(void *argument)
{
    const struct note *note = argument;
    struct arena *arena = &note->told->arena;
    map_put(arena, &note->told->capacities, arena_format(arena, "%s", note->name),
            arena_copy(arena, &note->capacity, sizeof(note->capacity)));
}

static bool is_news(struct overflows *told, const char *name, int32_t capacity)
{
    int32_t *known = map_get(&told->capacities, name);
    if (known && *known == capacity)
        return false;
    if (known)
        *known = capacity;
    else /* without memory for the note, the warning only comes again */
        arena_try(&told->arena, add_note, &(struct note){told, name, capacity});
    return true;
}

static void warn(const struct terminal *list, int32_t capacity, int32_t found,
                 const struct log *log)
{
    const struct node *node = list->node;
    const char *pin = list->pin->capacity_pin;
    struct terminal *own = pin ? node_input(node, pin_find(&node->type->inputs, pin)) : NULL;
    const struct terminal *origin = own ? terminal_origin(own) : NULL;
    if (origin)
        INVALID("%s found %d, but \"%s\" has room for %d, so the rest are lost; raise \"%s\"",
                node->where, found, list->pin->name, capacity,
                origin->is_output ? own->name : origin->name);
    else
        INVALID("%s found %d, but \"%s\" has room for %d, so the rest are lost", node->where, found,
                list->pin->name, capacity);
    error_locate(0, node->name, pin ? pin : list->pin->name);
    log_errors(log, PH_SEVERITY_WARNING);
}

bool overflows_check(struct overflows *told, const struct reading *reading, const struct log *log)
{
    bool has_any = false;
    for (int i = 0; i < reading->outlet->bottlenecks.count; i++) {
        const struct bottleneck *bottleneck = reading->outlet->bottlenecks.items[i];
        const int32_t capacity = bottleneck->list->shape.height;
        const int32_t found = reading_found(reading, i);
        if (found > capacity && is_news(told, bottleneck->output->name, capacity))
            warn(bottleneck->output, capacity, found, log);
        has_any |= found > capacity;
    }
    return has_any;
}
