/* Edits as transactions, and saving. */
#include "runtime/graph.h"

#include "base/os.h"
#include "base/text.h"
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
    bool knows_words;   /* each change's `is_word` is right */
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
               copy(&edit->arena, edit->next.text), false));
}

static void note(ph_edit *edit, enum change_kind kind, const char *name, const char *text)
{
    if (edit) {
        edit->next = (struct change){kind, name, .text = text};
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
        if (change->kind != CHANGE_SET || edit->knows_words)
            document_change(&network->arena, document, change, network->path);
    EACH (file, old->files)
        if (same(file->path, old->location))
            APPEND(&network->arena, network->files,
                   NEW(&network->arena, struct file_stamp, network->location, file->stamp));
    return error_count() ? NULL : document;
}

static bool has_change(const ph_edit *edit, enum change_kind kind)
{
    EACH (change, edit->changes)
        if (change->kind == kind)
            return true;
    return false;
}

/* What a text means depends on its pin, and only a draft of the network, made without the values,
 * has the pins that the edit adds. Its errors can wait for the real one. */
static ph_status find_words(ph_edit *edit)
{
    struct network *old = edit->graph->network;
    struct network *draft = NULL;
    ph_status status = PH_OK;
    if (has_change(edit, CHANGE_SET) &&
        (has_change(edit, CHANGE_ADD) || has_change(edit, CHANGE_INPUT)))
        status = network_create(
            &(struct network_recipe){
                .base = old, .make = apply_changes, .argument = edit, .rejected = &draft},
            &draft);
    EACH (change, edit->changes) {
        const struct terminal *input =
            change->kind == CHANGE_SET && change->name && change->text
                ? network_lookup(draft ? draft : old, change->name, false)
                : NULL;
        change->is_word = input && pin_takes_as_word(input->pin, change->text);
    }
    edit->knows_words = true;
    network_release(draft);
    error_clear();
    return status == PH_ERROR_MEMORY ? error_out_of_memory() : PH_OK;
}

static ph_status commit(ph_edit *edit)
{
    ph_graph *graph = edit->graph;
    const struct network *old = graph->network;
    struct network *network = NULL;
    if (edit->is_incomplete)
        return error_out_of_memory();
    TRY(find_words(edit));
    TRY(network_create(
        &(struct network_recipe){.base = old, .make = apply_changes, .argument = edit}, &network));
    /* What a document does not hold: which values were set, and bangs that wait for their frame. */
    EACH (terminal, old->terminals) {
        struct terminal *now =
            terminal->is_output ? NULL : network_lookup(network, terminal->name, false);
        if (!now || now->link || now->pin->type != terminal->pin->type)
            continue;
        now->was_set = terminal->was_set;
        if (now->pin->type == PH_TYPE_BANG && terminal->value.numbers[0] != 0)
            now->value.numbers[0] = 1;
    }
    bool needs_plan = false;
    EACH (change, edit->changes)
        needs_plan |= change->kind != CHANGE_ANNOTATE;
    return graph_replace_network(graph, network, needs_plan);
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
    const char *path; /* where it is to be saved, or NULL */
    const char *json;
};

static void print_graph(void *argument)
{
    struct printing *printing = argument;
    struct arena *arena = &printing->graph->text;
    const struct network *network = printing->graph->network;
    cJSON *document = document_of_network(arena, network);
    if (printing->path)
        document_move(arena, document, network->location, printing->path);
    printing->json = arena_format(arena, "%s\n", json_print(arena, document));
}

static ph_status print(ph_graph *graph, const char *path, const char **json)
{
    struct printing printing = {graph, path, ""};
    arena_free(&graph->text);
    const ph_status status = error_try(&graph->text, print_graph, &printing);
    *json = printing.json;
    return status;
}

ph_status ph_graph_json(ph_graph *graph, const char **json)
{
    ENTER(graph && json);
    return print(graph, NULL, json);
}

ph_status ph_graph_save(ph_graph *graph, const char *path)
{
    ENTER(graph && path);
    const char *json = "";
    TRY(print(graph, path, &json));
    if (!os_write_file(path, json, strlen(json)))
        return error_add(PH_ERROR_WRITE, "%s: %s", path, strerror(errno));
    /* The graph has not changed by being saved. */
    EACH (file, graph->network->files)
        if (same(file->path, graph->network->location) && os_same_file(path, file->path))
            file->stamp = os_file_stamp(path);
    return PH_OK;
}
