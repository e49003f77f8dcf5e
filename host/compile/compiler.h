/* What the compiler's steps share. plan.c calls them in the order that they stand here. */
#ifndef COMPILE_COMPILER_H
#define COMPILE_COMPILER_H

#include "base/text.h"
#include "compile/plan.h"

/* What is known of one terminal. */
struct wire {
    ph_shape shape;   /* an input's is that after conversion */
    bool is_linked;   /* an input has a supplier; an output has a reader */
    bool is_constant; /* a value that is known while planning */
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

void infer_shapes(struct compiler *compiler);
void trace_streams(struct compiler *compiler);
void prune_nodes(struct compiler *compiler);
void lower_nodes(struct compiler *compiler);
void link_passes(struct compiler *compiler);
void fuse_passes(struct compiler *compiler);
void flatten_passes(struct compiler *compiler);
void insert_transfers(struct compiler *compiler);
void plan_memory(struct compiler *compiler);
void generate_programs(struct compiler *compiler);

/* ---- node.c: one node in the course of planning -------------------------------------------- */

/* Calls `work`, which node_fail() leaves at once. */
void node_try(struct planned_node *node, void (*work)(struct planned_node *));
_Noreturn void node_fail(struct planned_node *node, const char *format, ...) PRINTF_LIKE(2);
/* By a kernel's or module's name for it, which may end in _in, _out or _. NULL if none. */
struct terminal *node_terminal(const struct planned_node *node, const char *name,
                               bool prefer_output);
struct wire *node_wire(const struct planned_node *node, const char *name);
void node_define(struct planned_node *node, const char *name, const char *text);
/* Whether `terminal` is the output that `apply` switches. */
bool is_switched(const struct planned_node *node, const struct terminal *terminal);
struct terminal *outlet_origin(const struct compiler *compiler,
                               const struct outlet_request *outlet);

static inline struct wire *wire_of(const struct compiler *compiler, const struct terminal *terminal)
{
    return &compiler->wires[terminal->index];
}

/* "640x480 rgba8" */
const char *describe_shape(struct arena *arena, const ph_shape *shape);
/* Fills in a list's record size, and fails the node if nothing can have this shape. */
ph_shape node_check_shape(struct planned_node *node, const char *name, ph_shape shape);

/* ---- module.c ------------------------------------------------------------------------------ */

extern const ph_host module_host;

/* ---- build.c: adding to the plan ----------------------------------------------------------- */

struct resource *add_resource(struct compiler *compiler, const char *name, ph_shape shape,
                              enum storage storage);
struct resource *add_setting(struct compiler *compiler, const char *name, ph_type type,
                             const double *numbers);
struct resource *add_state(struct planned_node *node, const char *name, ph_shape shape);
struct pass *new_pass(struct compiler *compiler, enum pass_kind kind, const char *name,
                      const char *where);
void add_argument(struct compiler *compiler, struct call *call, struct resource *resource,
                  const struct pin *pin, bool writes);
/* Into the node's open stage. */
struct pass *add_node_pass(struct planned_node *node, enum pass_kind kind, const char *name);
void close_stage(struct planned_node *node);
void add_launch(struct planned_node *node, const struct function *kernel,
                const ph_kernel_pass *launch);
/* A pass of its own for one pixel function, which fusion may then move. */
struct pass *add_pointwise(struct compiler *compiler, struct call *call, const ph_shape *size,
                           const char *where);
/* The same for a function of kernels/host/convert.cl, with a resource for each parameter. */
struct pass *add_host_pointwise(struct compiler *compiler, const char *function, const char *label,
                                struct resource *const *inputs, struct resource *result);
struct pass *add_copy(struct compiler *compiler, const char *label, struct resource *from,
                      struct resource *to);
void add_list_copy(struct compiler *compiler, struct resource *from, struct resource *to);
/* The image in an ordinary buffer of this format: itself, if it is that already. */
struct resource *converted(struct compiler *compiler, struct resource *image, ph_format format);

/* ---- bind.c -------------------------------------------------------------------------------- */

/* Finds each parameter's resource: among `bindings`, which may be NULL, or else by its name. */
void bind_call(struct planned_node *node, struct call *call, const ph_binding *bindings,
               int iteration);
struct ph_resource *find_resource(const struct planned_node *node, const char *name,
                                  bool prefer_output);
/* How many numbers make one of these OpenCL C types; 0 if a value cannot be passed as one. */
int parameter_numbers(const char *type);

#endif
