/* A graph document, checked and with its nested graphs opened out into one flat list of nodes.
 *
 * Only the terminals' values ever change. An edit makes a new network from a changed document. */
#ifndef MODEL_NETWORK_H
#define MODEL_NETWORK_H

#include "model/registry.h"

enum {
    MAX_NODES = 10000, /* a nested graph counts as one, besides those in it */
    MAX_NESTING = 32,
    MAX_NETWORK_BYTES = 256 * 1024 * 1024,
};

/* One pin of one node, of a nested graph, or of the graph itself. */
struct terminal {
    const char *name;  /* "image", "soft.sigma", or "key/soft.sigma" in the nested graph "key" */
    const char *where; /* how a message about it begins */
    const struct pin *pin;
    int index;
    bool is_output;
    bool is_nested;        /* it belongs to another file, so it cannot be set from here */
    struct node *node;     /* NULL for the pin of a graph, nested or not */
    struct terminal *link; /* what supplies it */

    /* For an input with no link: */
    struct value value;
    char *owned_text; /* behind `value`, once a string was set */
    bool was_set;     /* since the document was read */
    double min, max;  /* what all the pins that it supplies allow */
    bool replans;     /* one of them is needed for planning */
    int port;         /* of the graph's own image, matrix or list input; else -1 */
};

typedef LIST(struct terminal) terminal_list;

struct node {
    const char *name;
    const char *where;
    const struct node_type *type;
    int index;                     /* in the network's order */
    terminal_list inputs, outputs; /* in the type's order */
};

struct nested_file {
    struct file_stamp file;
    cJSON *document;
};

struct network {
    struct arena arena;
    atomic_int references;
    struct registry *registry;
    const char *path;     /* names the graph in messages */
    const char *location; /* the same, whatever the working folder comes to be */
    cJSON *document;
    struct map nested_files;
    int box_count; /* nodes and nested graphs */

    LIST(struct node) nodes; /* each after those that it reads, delayed inputs aside */
    terminal_list terminals;
    terminal_list inputs, outputs; /* the graph's own */
    terminal_list ports, bangs, node_outputs;
    struct map inputs_by_name, outputs_by_name;
    file_stamps files;
};

enum { MAX_PORTS = 62 };

/* Makes the document for a new network, in the arena given. Reports errors and may give NULL. */
typedef cJSON *document_maker(struct network *network, void *argument);

struct network_recipe {
    struct registry *registry;
    const char *path;
    /* Or else the network that this one is made from. Its path and nested files are taken over,
     * and so is its registry, unless another is given, which has the files read again. */
    const struct network *base;
    document_maker *make;
    void *argument;
    struct network **rejected; /* if not NULL, gets the network that has errors */
};

ph_status network_create(const struct network_recipe *recipe, struct network **network);
struct network *network_retain(struct network *network);
void network_release(struct network *network);

/* Whether a node's "type" is a path, and not a name in the registry. */
bool names_graph_file(const char *type);

/* Where a terminal's data comes from in the end: a node's output, or an input with no link. */
struct terminal *terminal_origin(struct terminal *terminal);
struct terminal *node_input(const struct node *node, const struct pin *pin);

/* NULL if there is none of that name. An output may also be one of the graph's inputs. */
struct terminal *network_lookup(const struct network *network, const char *name, bool output);
/* The same, with an error that begins with `where`. */
struct terminal *network_find(const struct network *network, const char *name, bool output,
                              const char *where);

/* Gives an input with no link a new value, which must suit its pin. */
ph_status terminal_set(struct terminal *terminal, const struct value *value);

/* The steps of network_create(). */
bool network_is_full(const struct network *network);
void network_expand(struct network *network, const struct map *known_files);
void network_order(struct network *network);
void network_check(struct network *network);

#endif
