#include "changes.h"

#include "console.h"
#include "textures.h"

#include <string.h>

void changes_note(struct object *object, const char *name, const ph_pin_info *pin)
{
    if (!pin->replans || !ph_type_numbers(pin->type) || object->change_count == MAX_CHANGES)
        return;
    for (int i = 0; i < object->change_count; i++)
        if (strcmp(object->changes[i].pin, name) == 0)
            return;
    struct change *change = &object->changes[object->change_count++];
    change->pin = name;
    memcpy(change->before, pin->value, sizeof(change->before));
}

static void take_back(struct object *object, const ph_shape *picture, int limit)
{
    for (int i = 0; i < object->change_count; i++) {
        const struct change *change = &object->changes[i];
        ph_pin_info pin;
        if (ph_graph_find_pin(object->graph, PH_INPUTS, change->pin, &pin) != PH_OK)
            continue;
        pd_error(object,
                 "[pinhole] \"%s\" keeps its value, because the picture would be %dx%d, and a "
                 "texture's sides are at most %d",
                 change->pin, picture->width, picture->height, limit);
        graph_ok(object, ph_graph_set(object->graph, change->pin, change->before,
                                      ph_type_numbers(pin.type)));
    }
    object->change_count = 0;
    graph_ok(object, ph_graph_await_plan(object->graph));
}

void changes_review(struct object *object, const ph_type *wanted)
{
    const int limit = object->change_count ? textures_size_limit() : 0;
    if (!limit)
        return;
    const ph_status status = ph_graph_prepare(object->graph);
    graph_ok(object, status);
    for (int i = 0; i < object->output_count; i++) {
        ph_shape picture;
        if (wanted[i] == PH_TYPE_IMAGE &&
            ph_graph_shape(object->graph, object->outputs[i].pin, &picture) == PH_OK &&
            (picture.width > limit || picture.height > limit))
            take_back(object, &picture, limit);
    }
    if (status == PH_OK)
        object->change_count = 0;
}
