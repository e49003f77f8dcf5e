/* Edits as transactions, and saving. */
#include "runtime/graph.h"

#include "base/os.h"
#include "model/document.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

struct ph_edit {
    struct arena arena;
    ph_graph *graph;
    LIST(struct change) changes;
    struct change next;
    bool is_incomplete; /* memory ran out */
};

ph_status ph_edit_begin(ph_graph *graph, ph_edit **edit)
{
    ENTER(graph && edit);
    *edit = calloc(1, sizeof(**edit));
    if (!*edit)
        return error_out_of_memory();
    (*edit)->graph = graph;
    return PH_OK;
}

static const char *copy(struct arena *arena, const char *text)
{
    return text ? arena_format(arena, "%s", text) : NULL;
}

static void keep_next(void *argument)
{
    ph_edit *edit = argument;
    APPEND(&edit->arena, edit->changes,
           NEW(&edit->arena, struct change, edit->next.kind, copy(&edit->arena, edit->next.name),
               copy(&edit->arena, edit->next.text)));
}

static void note(ph_edit *edit, enum change_kind kind, const char *name, const char *text)
{
    if (edit) {
        edit->next = (struct change){kind, name, text};
        edit->is_incomplete |= !arena_try(&edit->arena, keep_next, edit);
    }
}

void ph_edit_add(ph_edit *edit, const char *node, const char *type)
{
    note(edit, CHANGE_ADD, node, type);
}

void ph_edit_remove(ph_edit *edit, const char *node)
{
    note(edit, CHANGE_REMOVE, node, NULL);
}

void ph_edit_link(ph_edit *edit, const char *to, const char *from)
{
    note(edit, CHANGE_LINK, to, from);
}

void ph_edit_set(ph_edit *edit, const char *pin, const char *text)
{
    note(edit, CHANGE_SET, pin, text);
}

void ph_edit_input(ph_edit *edit, const char *name, const char *json)
{
    note(edit, CHANGE_INPUT, name, json);
}

void ph_edit_annotate(ph_edit *edit, const char *node, const char *json)
{
    note(edit, CHANGE_ANNOTATE, node, json);
}

static cJSON *apply_changes(struct network *network, void *argument)
{
    const ph_edit *edit = argument;
    const struct network *old = edit->graph->network;
    cJSON *document = document_of_network(&network->arena, old);
    EACH (change, edit->changes)
        document_change(&network->arena, document, change, network->path);
    if (edit->graph->origin == FROM_FILE)
        APPEND(&network->arena, network->files,
               NEW(&network->arena, struct file_stamp, network->path, old->files.items[0]->stamp));
    return error_count() ? NULL : document;
}

static ph_status commit(ph_edit *edit)
{
    ph_graph *graph = edit->graph;
    const struct network *old = graph->network;
    struct network *network = NULL;
    if (edit->is_incomplete)
        return error_out_of_memory();
    TRY(network_create(old->registry, old->path, apply_changes, edit, &network));
    /* A document holds no bangs, so those that wait for the next frame are carried over. */
    EACH (bang, old->bangs) {
        struct terminal *now = map_get(&network->inputs_by_name, bang->name);
        if (now && now->pin->type == PH_TYPE_BANG && bang->value.numbers[0] != 0)
            now->value = bang->value;
    }
    return graph_replace_network(graph, network);
}

ph_status ph_edit_commit(ph_edit *edit)
{
    ENTER(edit);
    const ph_status status = commit(edit);
    ph_edit_cancel(edit);
    return status;
}

void ph_edit_cancel(ph_edit *edit)
{
    if (edit)
        arena_free(&edit->arena);
    free(edit);
}

struct printing {
    ph_graph *graph;
    const char *json;
};

static void print_graph(void *argument)
{
    struct printing *printing = argument;
    struct arena *arena = &printing->graph->text;
    char *json = cJSON_Print(document_of_network(arena, printing->graph->network));
    printing->json = arena_format(arena, "%s\n", (char *)arena_own(arena, json, cJSON_free));
}

ph_status ph_graph_json(ph_graph *graph, const char **json)
{
    ENTER(graph && json);
    struct printing printing = {graph, ""};
    arena_free(&graph->text);
    const ph_status status = error_try(&graph->text, print_graph, &printing);
    *json = printing.json;
    return status;
}

ph_status ph_graph_save(ph_graph *graph, const char *path)
{
    ENTER(graph && path);
    const char *json = "";
    TRY(ph_graph_json(graph, &json));
    if (!os_write_file(path, json, strlen(json)))
        return error_add(PH_ERROR_WRITE, "%s: %s", path, strerror(errno));
    /* The graph has not changed by being saved. */
    if (graph->origin == FROM_FILE && os_same_file(path, graph->network->path))
        graph->network->files.items[0]->stamp = os_file_stamp(path);
    return PH_OK;
}
