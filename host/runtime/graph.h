/* A graph as the application holds it: what it says now (the network), what is running (the
 * executor), and the ports and taps that outlast both. */
#ifndef RUNTIME_GRAPH_H
#define RUNTIME_GRAPH_H

#include "runtime/builder.h"
#include "runtime/context.h"
#include "runtime/copier.h"

/* Where an image, matrix or list comes in. */
struct port {
    struct port *next;
    struct port_request now;    /* what it has been fed, or is expected to be */
    struct placement placement; /* of that frame; no memory if there is none */
    cl_mem foreign;             /* the same memory, retained, unless it is in the ring */
    bool is_fresh;              /* fed since the last submit */

    ph_shape ring_shape;
    struct {
        struct pinned host;
        cl_mem device;
    } ring[RING];
    int turn;            /* the next to be filled */
    size_t upload_bytes; /* of that one, once it is filled */
    char name[];
};

struct reading {
    struct pinned host;
    cl_event done;
    uint64_t frame;
    ph_shape shape;
    const ph_record *record;
    struct registry *registry; /* which owns the record */
};

/* A pin that the application has watched, bound or read. */
struct tap {
    struct tap *next;
    bool is_watched;
    struct layout target; /* of format none unless it is bound */
    struct placement placement;
    bool is_rebound;

    struct reading readings[RING];
    uint64_t requested, delivered;
    char name[];
};

struct frame {
    cl_event done;
    struct executor *executor;
};

enum graph_origin { FROM_TEXT, FROM_FILE, FROM_NODE };

struct ph_graph {
    ph_context *context;
    const struct device *device; /* NULL until it is needed */
    struct launch_shape launch;
    enum graph_origin origin;
    char *stand_in;
    uint64_t flags;
    void (*on_pass)(void *user, const ph_pass_time *time);
    void *user;

    struct network *network;
    struct port *ports;
    struct tap *taps;
    struct copier *copier;

    struct network *rejected; /* by the last reload; its files are watched too */

    struct executor *running;
    struct executor *latest; /* the one that ran the last frame */
    struct builder *builder;
    struct network *building, *proven; /* behind the builder's plan, and the running one */
    bool is_stale;                     /* something has changed that needs a new plan */
    bool is_stranded;                  /* and the running one doesn't fit the ports and taps */
    bool is_settled;                   /* the plan for the next frame has been chosen */
    struct saved_error failure;        /* of the last attempt at a plan */

    struct frame frames[RING];
    uint64_t finished; /* frames; `stats` has the number submitted */
    ph_graph_stats stats;
    struct arena text; /* the last that was returned */
};

/* graph.c */

ph_status graph_open_device(ph_graph *graph);
/* The ports or taps have changed so that the running plan cannot be used. */
void graph_strand(ph_graph *graph);

/* graph_pins.c */

/* Whether the text means itself, even if it reads as JSON. */
bool pin_takes_as_word(const struct pin *pin, const char *text);

/* graph_plan.c */

/* Makes `network`, which it takes, the graph's own, unless no plan can be made of it. */
ph_status graph_replace_network(ph_graph *graph, struct network *network, bool needs_plan);
/* A new plan is needed, and the one being built is no use. The running one can go on. */
void graph_outdate(ph_graph *graph);
/* Before a value changes that might not plan, keeps those that did. */
ph_status graph_keep_proven(ph_graph *graph);
ph_status graph_prepare(ph_graph *graph);
/* Whether frames can go on with the running plan, whatever happened to the next. */
bool graph_can_carry_on(const ph_graph *graph);
/* Passes a value of the graph's network to the running plan. */
void graph_send_value(ph_graph *graph, const struct terminal *terminal);
void graph_release_executor(ph_graph *graph, struct executor *executor);

/* port.c */

struct port *port_find(const ph_graph *graph, const char *name);
/* Starts the uploads, and tells the executor where the frames are. */
ph_status ports_deliver(ph_graph *graph, stream_set *fresh);
/* All, or those that the network no longer has. */
void ports_destroy(ph_graph *graph, bool all);

/* tap.c */

struct tap *tap_find(const ph_graph *graph, const char *name);
/* Tells the executor where its targets are. */
ph_status taps_deliver(ph_graph *graph);
void taps_destroy(ph_graph *graph, bool all);

/* foreign.c */

/* Checks the application's image, and describes it. Retains nothing. */
ph_status foreign_describe(const struct device *device, const ph_device_image *image, bool writes,
                           const char *where, struct layout *layout, struct placement *placement);
bool layout_equal(const struct layout *a, const struct layout *b);

#endif
