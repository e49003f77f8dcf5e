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
    stream_set streams;
    struct resource *resource;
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
    enum phase phase;
    jmp_buf *escape;

    bool has_failed;
    bool is_live;
    bool is_bypassed;    /* `apply` is false, so `output` is `input` */
    ph_shape own_output; /* what the node makes of `output` even so */
    stream_set streams;
    string_list macro_names, macro_texts;

    LIST(struct ph_resource) inputs, outputs, owned;
    struct history *history;
    struct stage *stage; /* being filled */
};

/* A delayed input, whose image is copied once its supplier has been planned. */
struct delay {
    struct terminal *input;
    struct resource *state;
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
};

static inline struct wire *wire_of(const struct compiler *compiler, const struct terminal *terminal)
{
    return &compiler->wires[terminal->index];
}

#endif
