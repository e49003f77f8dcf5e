/* A plan: the flat list of passes that each frame replays, and the memory that they use.
 * Making one takes no device, and a finished plan never changes. */
#ifndef COMPILE_PLAN_H
#define COMPILE_PLAN_H

#include "formula/quantity.h"
#include "model/format.h"

/* The sources of new frames that something depends on: a bit for each port, and the clock. */
typedef uint64_t stream_set;
#define PORT_STREAM(port) ((stream_set)1 << (port))
#define CLOCK_STREAM PORT_STREAM(MAX_PORTS)
/* Time sets the pace only of what no other source does. */
#define TIME_STREAM PORT_STREAM(MAX_PORTS + 1)

/* How an image outside the plan is stored. Inside, all of this is zero but the format. */
struct layout {
    ph_format format;
    bool is_texture; /* an OpenCL image */
    bool is_ragged;  /* its rows don't start and end on 16 bytes, so no wide access */
    bool is_bare;    /* a matrix with no header, and any stride */
    bool is_aliased; /* an output in the same memory as an input */
};

bool layout_equal(const struct layout *a, const struct layout *b);

/* The format of a target that is a list. */
#define BOUND_LIST PH_FORMAT_U8

enum storage {
    STORAGE_TEMPORARY, /* in a buffer that others may have before and after it */
    STORAGE_KEPT,      /* valid from frame to frame, so no other has its buffer after it */
    STORAGE_STATE,     /* in a buffer of its own, and carried into the next plan */
    STORAGE_TABLE,     /* constant */
    STORAGE_UNLINKED,  /* zeros */
    STORAGE_FUSED,     /* nowhere: it passes from one operation to the next within a kernel */
    STORAGE_PORT,      /* what the application fed */
    STORAGE_TARGET,    /* what the application bound */
    STORAGE_SETTING,   /* a value from the host, which kernels get as an argument */
    STORAGE_RESULT,    /* in the parameter block, written by a pass */
    STORAGE_LITERAL,   /* a variant: in the program's text */
};

/* An image, matrix, list or value that passes read and write. */
struct resource {
    int index;
    const char *name;
    ph_shape shape;
    struct layout layout;
    const ph_record *record;
    enum storage storage;
    int slot; /* the index of its buffer or port, or its offset in the block; else -1 */

    const double *numbers;     /* a setting's or literal's value, or an unlinked image's colour */
    const void *table;         /* all its bytes, as they lie on the device */
    struct resource *previous; /* the state that it swaps with on each new frame */
    bool is_read_outside;      /* the application may read it */
    bool has_host_copy;        /* for a CPU pass */
    bool has_many_stages;      /* that write it: state that is cleared, or shared by formulas */
    bool is_recycled;          /* its buffer has other tenants, so it does not outlast a frame */

    stream_set streams;
    struct pass *writer; /* the last */
    int writer_count, reader_count;
    struct argument *sink; /* through which it is written, if it is */
};

typedef LIST(struct resource) resource_list;

enum access { ACCESS_WHOLE, ACCESS_PIXEL, ACCESS_POSITION, ACCESS_SIZE };

typedef LIST(struct call) call_list;

struct argument {
    const struct parameter *parameter; /* NULL for a pixel function's return value */
    struct resource *resource;         /* NULL for the position and the size */
    const struct pin *pin;             /* whose range a value is clamped to; may be NULL */
    enum access access;
    bool writes;
    /* The pixel functions fused into a Source or Sink, in the order that they run. */
    call_list chain;
};

typedef LIST(struct argument) argument_list;

/* A kernel or pixel function with its arguments. */
struct call {
    const struct function *function;
    const struct planned_node *node; /* NULL for the host's own functions */
    const char *label;
    argument_list arguments;
};

enum pass_kind {
    PASS_KERNEL,
    PASS_CLEAR,
    PASS_LIBRARY,
    PASS_CPU,
    PASS_DEFERRED, /* makes its own transfers */
    PASS_DOWNLOAD,
    PASS_UPLOAD,
};

/* Text of a user's that is code in a program. */
struct users_code {
    const struct terminal *input;
    const char *text;
};

struct program {
    const char *source;
    const char *where; /* how a message about it begins */
    int index;
    LIST(struct users_code) users_code;
};

struct pass {
    enum pass_kind kind;
    int index;
    const char *name;  /* of its kernel or function */
    const char *nodes; /* all that have work in it */
    const char *where;
    const char *owner; /* the node that errors are laid to; NULL for the host's own pass */
    struct stage *stage;
    struct call call;
    argument_list operands; /* what it touches, its chains' arguments included */

    size_t grid[3], group[3];
    bool is_pointwise; /* the kernel is the host's, and only runs its Sink's chain */
    bool stands_alone; /* nothing may fuse with it */
    const struct resource
        *needed_if; /* a setting, at or below `needed_above` of which it is left out */
    int needed_above;
    const char *condition; /* the same in words */
    const struct program *program;
    const char *kernel; /* its name in the program */

    const ph_function_pass *function;
    /* Of a stateful node's deferred pass: state that it sets, so that it notices a reset. */
    const struct resource *has_begun;
};

typedef LIST(struct pass) pass_list;

/* Passes that run together or not at all. */
struct stage {
    int index;
    pass_list passes;
    stream_set streams;
};

typedef LIST(struct stage) stage_list;

/* What a stateful node remembers. */
struct history {
    const char *name; /* the node's and its type's: the key by which state survives an edit */
    stream_set streams;
    struct resource *age, *new_frame, *reset;
    struct resource *delta; /* if a pass reads it */
    resource_list states;
};

/* A setting that the host computes for each frame. */
struct computed_setting {
    const struct resource *resource;
    struct quantity quantity;
};

/* What a value node remembers. */
struct recollection {
    const char *name; /* with its type and variables: the key by which it survives an edit */
    term_list states;
};

/* The host's share of the formulas, and where the device keeps the state of its own. */
struct calculation {
    int sheet_size;
    term_list terms;       /* that the host evaluates, in order */
    struct term **readers; /* by terminal: the first of the terms that have its value, or NULL */
    LIST(struct computed_setting) settings;
    LIST(struct recollection) recollections;
    const struct resource *cells; /* NULL if the device has no state */
    int history;                  /* the index of the one that has those */
};

struct buffer {
    int index;
    size_t bytes;
    int tenants;
    int destination; /* a stage that runs whenever one of its temporaries is written, if not
                        negative */
};

/* A list that may run out of room. */
struct bottleneck {
    const struct terminal *output;
    const struct resource *list;
};

/* The size of the image that a list's positions are in; zeros if it was not measured in one. */
struct extent {
    int width, height;
};

/* A pin that the application reads or has bound. */
struct outlet {
    const char *name;
    int index;
    ph_shape shape;
    struct resource *readable, *target; /* either may be NULL */
    struct terminal *terminal;
    const struct quantity *quantity;     /* if a formula gives it */
    LIST(struct bottleneck) bottlenecks; /* of all that a readable one is made from */
};

struct plan {
    struct arena arena;
    atomic_int references;
    struct network *network;
    ph_shape *shapes;                  /* of the network's terminals */
    struct extent *extents;            /* likewise */
    struct resource **settings;        /* likewise; NULL where no pass reads the value */
    struct resource *clock;            /* the frame's number, if a pass reads it */
    struct resource *time;             /* likewise, its time */
    struct resource *ports[MAX_PORTS]; /* NULL for those that are not used */
    resource_list resources;
    stage_list stages;
    pass_list passes;
    LIST(struct program) programs;
    LIST(struct buffer) buffers;
    LIST(struct history) histories;
    LIST(struct outlet) outlets;
    struct calculation calculation;
    string_list conversions; /* for people */
    size_t block_bytes;      /* of the results, which are on the device */
    size_t value_bytes;      /* of those and the settings after them, as the host holds them */
    size_t device_bytes;
};

struct port_request {
    ph_shape shape; /* of type none until it is fed */
    struct layout layout;
};

struct outlet_request {
    const char *name; /* ignored if the network has no such pin */
    bool is_read;
    struct layout target; /* of format none unless it is bound */
    ph_format read_as;    /* see ph_graph_read_as() */
};

/* For launches that leave it to the host. */
struct launch_shape {
    int width, height; /* of a group */
    int rows;          /* in each of which a pointwise work-item makes POINTWISE_PIXELS */
};

enum { POINTWISE_PIXELS = 4 }; /* a quad, which is what emit_quad() takes */

/* An image or list that a graph's file gives, as it is to lie on the device. */
struct stated_data {
    ph_shape shape;
    const void *bytes;
};

struct plan_request {
    struct network *network;
    const struct port_request *ports; /* one for each of the network's */
    const struct outlet_request *outlets;
    int outlet_count;
    bool fuse;
    bool shapes_only;           /* stop after inference */
    struct launch_shape launch; /* may be zero for a plan that is not to run */
    ph_device_profile device;   /* likewise */
    bool keeps_buffers_apart;
    bool reports_progress; /* kernels end in two more arguments: where to write a number, or NULL,
                              and it */
    /* Gives a picture that lasts until the plan is made, or NULL and an error. May be NULL. */
    const struct stated_data *(*read_still)(void *reader, const char *path, const char *where);
    void *reader;
};

ph_status plan_create(const struct plan_request *request, struct plan **plan);
struct plan *plan_retain(struct plan *plan);
/* NULL is allowed. */
void plan_release(struct plan *plan);

const struct outlet *plan_outlet(const struct plan *plan, const char *name);
/* NULL unless the plan uses that input of the graph. */
const struct resource *plan_port(const struct plan *plan, const char *name);
/* Transfers aside. */
int plan_pass_count(const struct plan *plan);

static inline bool is_value(const struct resource *resource)
{
    return !type_is_data(resource->shape.type);
}

/* On the device. */
static inline size_t resource_bytes(const struct resource *resource)
{
    return is_value(resource) ? (size_t)value_bytes(resource->shape.type)
                              : (size_t)shape_planes(&resource->shape).bytes;
}

/* Whether the plan allocates its memory. */
static inline bool has_buffer(const struct resource *resource)
{
    return resource->storage <= STORAGE_UNLINKED;
}

#endif
