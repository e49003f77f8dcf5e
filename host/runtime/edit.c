/* Edits as transactions. */
#include "model/document.h"
#include "runtime/entry.h"
#include "runtime/graph_plan.h"

#include <stdlib.h>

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
               .text = copy(&edit->arena, edit->next.text)));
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

void ph_edit_patch(ph_edit *edit, const char *json)
{
    note(edit, CHANGE_PATCH, NULL, json);
}

static cJSON *apply_changes(struct network *network, void *argument)
{
    const ph_edit *edit = argument;
    const struct network *old = edit->graph->network;
    cJSON *document = document_of_network(&network->arena, old);
    EACH (change, edit->changes)
        if (change->kind != CHANGE_SET || edit->knows_words)
            document_change(&network->arena, document, change, network->path);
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
        (has_change(edit, CHANGE_ADD) || has_change(edit, CHANGE_INPUT) ||
         has_change(edit, CHANGE_PATCH)))
        status = network_create(
            &(struct network_recipe){
                .base = old, .make = apply_changes, .argument = edit, .rejected = &draft},
            &draft);
    EACH (change, edit->changes) {
        const struct terminal *input =
            change->kind == CHANGE_SET && change->name && change->text
                ? network_lookup(draft ? draft : old, change->name, false)
                : NULL;
        change->is_word = input && value_is_word(input->pin, change->text);
    }
    edit->knows_words = true;
    network_release(draft);
    error_clear();
    return status == PH_ERROR_MEMORY ? error_out_of_memory() : PH_OK;
}

/* What a document does not hold: which values were set, and bangs that wait for their frame. */
static void carry_marks(const struct network *old, const struct network *network)
{
    EACH (terminal, old->terminals) {
        struct terminal *now =
            terminal->is_output ? NULL : network_lookup(network, terminal->name, false);
        if (!now || now->link || now->pin->type != terminal->pin->type)
            continue;
        now->was_set = terminal->was_set && now->is_stated;
        now->in_file = terminal->in_file;
        if (same(now->value.text, terminal->value.text))
            now->file_stamp = terminal->file_stamp;
        if (now->pin->type == PH_TYPE_BANG && terminal->value.numbers[0] != 0)
            now->value.numbers[0] = 1;
    }
}

static bool needs_plan(const struct change *change, const struct network *old,
                       const struct network *network)
{
    if (change->kind == CHANGE_PATCH)
        return !change->is_for_editors;
    if (change->kind != CHANGE_SET)
        return change->kind != CHANGE_ANNOTATE;
    const struct terminal *before = network_lookup(old, change->name, false);
    const struct terminal *now = network_lookup(network, change->name, false);
    if (!before || !now || type_is_data(now->pin->type))
        return true;
    return terminal_needs_plan(now, &before->value);
}

static ph_status commit(ph_edit *edit)
{
    const struct network *old = edit->graph->network;
    struct network *network = NULL;
    if (edit->is_incomplete)
        return error_out_of_memory();
    TRY(find_words(edit));
    TRY(network_create(
        &(struct network_recipe){.base = old, .make = apply_changes, .argument = edit}, &network));
    carry_marks(old, network);
    bool replans = false;
    EACH (change, edit->changes)
        replans |= needs_plan(change, old, network);
    return graph_replace_network(edit->graph, network, replans);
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
