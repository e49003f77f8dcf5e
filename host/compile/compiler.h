/* What the compiler's steps know as they go. plan.c lists the steps. */
#ifndef COMPILE_COMPILER_H
#define COMPILE_COMPILER_H

#include "base/text.h"
#include "compile/plan.h"

/* What is known of one terminal. */
struct wire {
    ph_shape shape;     /* an input's is that after conversion */
    bool is_linked;     /* an input has a supplier; an output has a reader */
    bool is_constant;   /* a value that is known while planning */
    bool has_remainder; /* as its output's pin says, if it is an rg32f */
    struct value value;
    const struct quantity *quantity;  /* if a formula gives it, or a link converts it */
    const struct record_chain *chain; /* if a record node gives it */
    const struct stated_data *stated; /* if the graph's file does */
    stream_set streams;
    struct resource *resource;
    int last_launch; /* of those that compute values and read this one, counted from 1 */
};

/* A resource as one node sees it. */
struct ph_resource {
    const char *name;
    struct resource *resource;
    const struct pin *pin; /* if it is one of the node's */
    bool is_writable;
};

enum phase { PHASE_INFER, PHASE_PLAN };

struct planned_node {
    ph_node handle; /* first, so that a module's ph_node * is this */
    struct compiler *compiler;
    const struct node *node;
    const struct node_type *type;
    const struct source *source; /* the type's, unless its module has written another */
    enum phase phase;
    jmp_buf *escape;

    bool has_failed;
    bool is_live;
    bool is_bypassed;    /* `apply` is false, so `output` is `input` */
    ph_shape own_output; /* what the node makes of `output` even so */
    stream_set streams;
    bool ignores_time; /* its module says that its kernels' `time` goes unused */
    bool follows_time; /* its formula has time or state in it */
    string_list macro_names, macro_texts;
    const char *functions; /* that the host has written for those macros; may be NULL */
    struct recollection *recollection;

    LIST(struct ph_resource) inputs, outputs, owned;
    struct history *history;
    struct resource *age, *new_frame; /* as its kernels see them */
    struct stage *stage;              /* being filled */
};

/* A delayed input, whose image is copied once its supplier has been planned. */
struct delay {
    struct terminal *input;
    struct resource *state;
};

/* Record nodes in a row, as one function of the records of the list that the first one takes. */
struct record_chain {
    struct planned_node *first;
    const char *label;
    struct quantity *fields; /* of the last one's record */
    struct term *keeps;      /* NULL if all are kept */
};

/* Numbers that the device has to compute: a value for others to read, or a state's next. */
struct order {
    const char *label;
    struct wire *wire;        /* NULL for a state */
    const struct term *state; /* NULL for a value */
    struct quantity quantity;
    int nodes_before; /* see struct term */
    bool is_done;
};

struct compiler {
    struct arena *arena;
    struct plan *plan;
    const struct plan_request *request;
    const struct network *network;
    struct wire *wires;         /* by the terminals' index */
    struct planned_node *nodes; /* by the nodes' index */
    bool is_provisional;        /* shapes are still going round a feedback loop */
    struct map conversions;
    LIST(struct delay) delays;
    int pass_count;

    struct sheet sheet;
    LIST(struct order) orders;
    int nodes_lowered, value_launches;
    struct resource *cells; /* the formulas' state on the device */
};

static inline struct wire *wire_of(const struct compiler *compiler, const struct terminal *terminal)
{
    return &compiler->wires[terminal->index];
}

#endif
