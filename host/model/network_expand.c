#include "model/network_expand.h"

#include "base/error.h"
#include "base/os.h"
#include "base/text.h"
#include "model/opened_file.h"

/* What has pins in a document: a node, a nested graph, or the document's own graph. */
struct box {
    const char *name; /* in full */
    const char *where;
    terminal_list inputs, outputs;
    bool is_broken;
};

/* One document in the course of being opened out. */
struct scope {
    struct network *network;
    struct arena *arena;
    const struct scope *outer;
    const char *path;
    const char *name; /* of the node that nests it; NULL at the top */
    int depth;
    struct box *own;
    const char *location; /* of `path` */
    const struct map *known_files;
    const char *folder;           /* of `location` */
    LIST(struct registry) layers; /* for the folders of nodes that it names */
    struct map boxes;
    string_list box_names;
};

static void expand_document(struct scope *scope, const cJSON *document);

static const char *full_name(const struct scope *scope, const char *name)
{
    return scope->name ? arena_format(scope->arena, "%s/%s", scope->name, name) : name;
}

static const struct scope *outermost(const struct scope *scope)
{
    while (scope->outer)
        scope = scope->outer;
    return scope;
}

static bool check_name(const struct scope *scope, const char *kind, const char *name)
{
    if (*name && !strpbrk(name, "./="))
        return true;
    INVALID("%s: %s \"%s\" needs a name without . / or =", scope->path, kind, name);
    return false;
}

/* `owner` is the full name of the node or nested graph, or NULL for the top graph. */
static struct terminal *add_terminal(const struct scope *scope, struct box *box, const char *owner,
                                     const struct pin *pin, bool is_output)
{
    struct network *network = scope->network;
    struct arena *arena = scope->arena;
    struct terminal *terminal =
        NEW(arena, struct terminal, .owner = owner, .pin = pin, .index = network->terminals.count,
            .is_output = is_output, .is_nested = owner && strchr(owner, '/'), .value = pin->initial,
            .min = pin->min, .max = pin->max, .port = -1, .folder = scope->folder,
            .own_folder = outermost(scope)->folder,
            .record = is_output ? NULL : registry_record(network->registry, pin->record));
    terminal->name = owner ? arena_format(arena, "%s.%s", owner, pin->name) : pin->name;
    terminal->where =
        arena_format(arena, "%s: %s \"%s\"", box->where, is_output ? "output" : "input", pin->name);
    APPEND(arena, network->terminals, terminal);
    APPEND(arena, *(is_output ? &box->outputs : &box->inputs), terminal);
    map_put(arena, is_output ? &network->outputs_by_name : &network->inputs_by_name, terminal->name,
            terminal);
    return terminal;
}

static void add_plain_node(const struct scope *scope, struct box *box, const char *name,
                           const struct node_type *type)
{
    struct network *network = scope->network;
    struct node *node = NEW(scope->arena, struct node, name, box->where, type, .index = 0);
    EACH (pin, type->inputs)
        add_terminal(scope, box, name, pin, false)->node = node;
    EACH (pin, type->outputs)
        add_terminal(scope, box, name, pin, true)->node = node;
    node->inputs = box->inputs;
    node->outputs = box->outputs;
    EACH (output, node->outputs)
        APPEND(scope->arena, network->node_outputs, output);
    APPEND(scope->arena, network->nodes, node);
}

/* Each file is read once, so an edit never meets one that is half saved. */
static const cJSON *nested_document(const struct scope *scope, const char *path, const char *where)
{
    struct network *network = scope->network;
    struct nested_file *nested = map_get(&network->nested_files, path);
    const struct nested_file *known = map_get(scope->known_files, path);
    if (!nested) {
        nested = NEW(scope->arena, struct nested_file,
                     {path, known ? known->file.stamp : os_file_stamp(path)}, NULL);
        map_put(scope->arena, &network->nested_files, path, nested);
        if (known)
            nested->document = json_own(scope->arena, cJSON_Duplicate(known->document, true));
        else if (os_is_file(path))
            nested->document = json_read(scope->arena, path, NULL);
        else
            INVALID("%s: there is no graph file %s", where, path);
    }
    APPEND(scope->arena, network->files, &nested->file);
    return nested->document;
}

static bool add_nested_graph(const struct scope *scope, struct box *box, const char *name,
                             const char *type)
{
    const char *path = file_beside(scope->arena, scope->location, type);
    for (const struct scope *outer = scope; outer; outer = outer->outer) {
        if (os_same_file(outer->location, path)) {
            INVALID("%s: the graph %s contains itself", box->where, path);
            return false;
        }
    }
    if (scope->depth >= MAX_NESTING) {
        INVALID("%s: graphs are nested past the limit of %d deep", box->where, MAX_NESTING);
        return false;
    }
    const int errors = error_count();
    const cJSON *document = nested_document(scope, path, box->where);
    struct scope inner = {scope->network,
                          scope->arena,
                          scope,
                          path,
                          name,
                          scope->depth + 1,
                          .own = box,
                          .location = path,
                          .known_files = scope->known_files};
    if (document)
        expand_document(&inner, document);
    return document && error_count() == errors;
}

/* Among a graph's own nodes, then those of the graphs that nest it, and then the context's. */
static const struct node_type *find_type(const struct scope *scope, const char *name,
                                         const char *where)
{
    struct registry *bottom = registry_bottom(scope->network->registry);
    struct guess guess = {.wanted = name};
    struct text unread = {.arena = scope->arena};
    for (const struct scope *outer = scope; outer; outer = outer->outer) {
        EACH (layer, outer->layers) {
            const struct node_type *own = registry_find(layer, name);
            if (own)
                return own;
            EACH (type, layer->types)
                guess_consider(&guess, type->name);
            text_add(&unread, "%s", layer->unread);
        }
    }
    const struct node_type *type = registry_find(bottom, name);
    if (!type)
        INVALID("%s has an unknown type \"%s\"%s%s", where, name,
                guess.best ? guess_hint(&guess) : registry_hint(bottom, scope->arena, name),
                text_string(&unread));
    return type;
}

static bool fill_box(const struct scope *scope, struct box *box, const cJSON *json)
{
    if (!check_name(scope, "node", json->string) ||
        !json_check_object(scope->arena, json, "type link set editor", box->where))
        return false;
    const char *type_name = cJSON_GetStringValue(json_get(json, "type"));
    if (!type_name) {
        INVALID("%s needs a \"type\", such as \"GaussianBlur\"", box->where);
        return false;
    }
    struct network *network = scope->network;
    const bool is_file = is_path_type(type_name);
    const struct node_type *type = is_file ? NULL : find_type(scope, type_name, box->where);
    if (!type && !is_file)
        return false;
    box->where = arena_format(scope->arena, "%s (%s)", box->where, type_name);
    if (is_file && !registry_opener(network->registry, type_name))
        return add_nested_graph(scope, box, box->name, type_name);
    const char *place = file_beside(scope->arena, scope->location, type_name);
    if (is_file && !(type = network_open_file(network, type_name, place, box->where)))
        return false;
    EACH (file, type->files)
        APPEND(scope->arena, scope->network->files, arena_copy(scope->arena, file, sizeof(*file)));
    if (type->problem)
        INVALID("%s cannot be used: %s", box->where, type->problem);
    else
        add_plain_node(scope, box, box->name, type);
    return !type->problem;
}

static void add_boxes(struct scope *scope, const cJSON *nodes)
{
    JSON_EACH (json, nodes) {
        scope->network->box_count++;
        if (network_is_full(scope->network))
            return;
        const int errors = error_count();
        struct box *box = NEW(scope->arena, struct box, .name = full_name(scope, json->string));
        box->where = arena_format(scope->arena, "%s: node \"%s\"", scope->path, box->name);
        box->is_broken = !fill_box(scope, box, json);
        error_locate(errors, box->name, NULL);
        map_put(scope->arena, &scope->boxes, json->string, box);
        APPEND(scope->arena, scope->box_names, json->string);
    }
}

static struct terminal *find_pin(const terminal_list *terminals, const char *name,
                                 struct guess *guess)
{
    EACH (terminal, *terminals)
        if (same(terminal->pin->name, name))
            return terminal;
    *guess = (struct guess){.wanted = name};
    EACH (terminal, *terminals)
        guess_consider(guess, terminal->pin->name);
    return NULL;
}

static struct terminal *find_graph_input(const struct scope *scope, const char *name,
                                         const char *where)
{
    struct guess guess;
    struct terminal *found = find_pin(&scope->own->inputs, name, &guess);
    const struct box *box = map_get(&scope->boxes, name);
    if (found || scope->own->is_broken || (box && box->is_broken))
        return found;
    if (box && box->outputs.count)
        INVALID("%s links to the node \"%s\" but names no pin; did you mean \"%s.%s\"?", where,
                name, name, box->outputs.items[0]->pin->name);
    else
        INVALID("%s links to \"%s\", which is not an input of the graph%s", where, name,
                guess_hint(&guess));
    return NULL;
}

static struct terminal *find_supplier(const struct scope *scope, const cJSON *link,
                                      const char *where)
{
    const char *text = cJSON_GetStringValue(link);
    if (!text) {
        INVALID("%s: a link is a name such as \"node.output\"; a value belongs under \"set\"",
                where);
        return NULL;
    }
    const char *dot = strchr(text, '.');
    if (!dot)
        return find_graph_input(scope, text, where);

    struct guess guess = {.wanted = arena_string(scope->arena, text, dot - text)};
    const struct box *box = map_get(&scope->boxes, guess.wanted);
    if (!box) {
        EACH (name, scope->box_names)
            guess_consider(&guess, name);
        INVALID("%s links to \"%s\", but there is no node \"%s\"%s", where, text, guess.wanted,
                guess_hint(&guess));
        return NULL;
    }
    struct terminal *found = find_pin(&box->outputs, dot + 1, &guess);
    if (!found && !box->is_broken)
        INVALID("%s links to \"%s\", but that node has no output \"%s\"%s", where, text, dot + 1,
                guess_hint(&guess));
    return found;
}

static struct terminal *find_box_input(const struct box *box, const char *name)
{
    struct guess guess;
    struct terminal *found = find_pin(&box->inputs, name, &guess);
    if (!found)
        INVALID("%s has no input \"%s\"%s", box->where, name, guess_hint(&guess));
    return found;
}

static void state_value(const struct scope *scope, struct terminal *input, const cJSON *json)
{
    input->is_stated = value_from_json(scope->arena, input->pin, json, &input->value, input->where);
    input->folder = scope->folder;
}

static void link_box(const struct scope *scope, const struct box *box, const cJSON *json)
{
    const cJSON *links = json_object(json, "link", box->where);
    JSON_EACH (link, links) {
        if (network_is_full(scope->network))
            return;
        const int errors = error_count();
        struct terminal *input = find_box_input(box, link->string);
        struct terminal *supplier = input ? find_supplier(scope, link, input->where) : NULL;
        /* Nested graphs that pass an input straight on can close a loop with no node in it. */
        if (supplier && terminal_origin(supplier) == input)
            INVALID("%s is linked to itself, through \"%s\"", input->where, supplier->name);
        else if (supplier)
            input->link = supplier;
        error_locate(errors, box->name, link->string);
    }
    const cJSON *values = json_object(json, "set", box->where);
    JSON_EACH (value, values) {
        if (network_is_full(scope->network))
            return;
        const int errors = error_count();
        struct terminal *input = find_box_input(box, value->string);
        if (input && json_get(links, value->string))
            INVALID("%s is both linked and set; remove one", input->where);
        else if (input)
            state_value(scope, input, value);
        error_locate(errors, box->name, value->string);
    }
}

static void add_graph_inputs(const struct scope *scope, const cJSON *inputs)
{
    JSON_EACH (json, inputs) {
        if (network_is_full(scope->network))
            return;
        const int errors = error_count();
        const struct pin *pin = check_name(scope, "input", json->string)
                                    ? pin_parse(scope->arena, json, GRAPH_INPUT, scope->path)
                                    : NULL;
        if (pin && pin->record && !registry_record(scope->network->registry, pin->record))
            INVALID("%s: input \"%s\" has an unknown record \"%s\"%s", scope->path, pin->name,
                    pin->record,
                    registry_record_hint(scope->network->registry, scope->arena, pin->record));
        if (pin)
            add_terminal(scope, scope->own, scope->name, pin, false)->is_stated =
                json_get(json, "default");
        else
            scope->own->is_broken = true;
        error_locate(errors, scope->name, json->string);
    }
}

static void add_graph_outputs(const struct scope *scope, const cJSON *outputs)
{
    JSON_EACH (json, outputs) {
        if (network_is_full(scope->network))
            return;
        const int errors = error_count();
        const char *where =
            arena_format(scope->arena, "%s: output \"%s\"", scope->path, json->string);
        struct terminal *supplier =
            check_name(scope, "output", json->string) ? find_supplier(scope, json, where) : NULL;
        error_locate(errors, scope->name, json->string);
        if (!supplier)
            continue;
        struct pin *pin = arena_copy(scope->arena, supplier->pin, sizeof(*pin));
        pin->name = json->string;
        add_terminal(scope, scope->own, scope->name, pin, true)->link = supplier;
    }
}

static void add_node_folders(struct scope *scope, const cJSON *document)
{
    enum { MAX_FOLDERS = 64 };
    const string_list names = json_strings(scope->arena, document, "node_folders", scope->path);
    if (names.count > MAX_FOLDERS) {
        INVALID("%s: more than the limit of %d folders of nodes", scope->path, MAX_FOLDERS);
        return;
    }
    EACH (name, names) {
        const char *folder = file_beside(scope->arena, scope->location, name);
        if (!os_is_folder(folder)) {
            INVALID("%s: there is no folder of nodes %s", scope->path, folder);
            continue;
        }
        struct registry *layer = registry_layer(&scope->network->registry, folder);
        if (!layer)
            arena_give_up(scope->arena);
        APPEND(scope->arena, scope->layers, layer);
    }
}

static void expand_document(struct scope *scope, const cJSON *document)
{
    if (!json_check_version(document, scope->path))
        return;
    json_check_object(scope->arena, document,
                      "$schema pinhole summary node_folders inputs nodes outputs editor",
                      arena_format(scope->arena, "%s: the graph", scope->path));
    const cJSON *nodes = json_object(document, "nodes", scope->path);
    scope->folder = os_folder_of(scope->arena, scope->location);
    add_node_folders(scope, document);
    add_graph_inputs(scope, json_names(document, "inputs", scope->path));
    add_boxes(scope, nodes);
    if (network_is_full(scope->network))
        return;
    JSON_EACH (json, nodes) {
        const struct box *box = map_get(&scope->boxes, json->string);
        const int errors = error_count();
        if (!box->is_broken)
            link_box(scope, box, json);
        error_locate(errors, box->name, NULL);
    }
    add_graph_outputs(scope, json_names(document, "outputs", scope->path));
}

void network_expand(struct network *network, const struct map *known_files)
{
    struct box own = {.where = network->path};
    struct scope scope = {network,
                          &network->arena,
                          .path = network->path,
                          .own = &own,
                          .location = network->location,
                          .known_files = known_files};
    expand_document(&scope, network->document);
    network->inputs = own.inputs;
    network->outputs = own.outputs;
    if (network->box_count > MAX_NODES)
        INVALID("%s: larger than the limit of %d nodes", network->path, MAX_NODES);
    else if (network->arena.bytes > MAX_NETWORK_BYTES)
        INVALID("%s: with its nested graphs opened out, larger than the limit of %d MiB",
                network->path, MAX_NETWORK_BYTES >> 20);
}
