/* A plan made ready on a device: its kernels and its memory. It is built on any thread, and from
 * then on used only by the one that drives the graph. */
#ifndef RUNTIME_EXECUTOR_H
#define RUNTIME_EXECUTOR_H

#include "compile/plan.h"
#include "runtime/device.h"

/* One more than can be in flight, so the next frame's turn is always free. */
enum { RING = PH_FRAMES_IN_FLIGHT + 1 };

/* Where a resource is. Kernels get the layout as it stands here. */
struct placement {
    cl_mem memory;
    struct {
        cl_int width, height;
        cl_int pitch_or_x, offset_or_y; /* of a buffer, or of a texture */
    } layout;
};

struct resource_state {
    struct placement placement; /* its memory is in `buffers` if the plan allocated it */
    struct pinned host_copy;
    const struct pass *first_use;
    bool has_changed;  /* since the last frame */
    uint64_t revision; /* in which a setting last changed */
};

struct pass_state {
    cl_kernel kernel;
    uint64_t revision; /* of the settings that it has as arguments */
    void *instance;    /* of a library or CPU pass */
    ph_argument *arguments;
    float (*values)[PH_MAX_NUMBERS];
    cl_event marks[RING][2]; /* when profiling: its event, or those before and after it */
};

struct executor {
    struct arena arena;
    int references;
    struct executor *next; /* while it waits to be destroyed */
    const struct device *device;
    struct plan *plan;
    bool poisons;

    cl_mem *buffers;
    struct resource_state *resources;
    struct pass_state *passes;
    bool *stage_runs;
    int32_t *frames_seen; /* by each history */
    bool has_run;

    cl_mem block;
    struct pinned values; /* the host's copy of the block, then one more for each turn's upload */
    size_t dirty_from, dirty_to; /* among the settings that the application reads back */
    uint64_t revision;           /* counts the changes of settings */
};

/* Takes the plan, also when it fails. */
ph_status executor_create(const struct device *device, struct plan *plan, bool poisons,
                          struct executor **executor);
/* None of its frames may be in flight. */
void executor_destroy(struct executor *executor);

/* Takes over the state of each node that has the same name, type and shapes in both, and
 * whose frames come in the same formats. */
void executor_inherit(struct executor *executor, struct executor *old);

/* Writes a setting, and notes a change. */
void executor_set(struct executor *executor, const struct resource *setting, const double *numbers);
/* Says where a port or target is now. `is_new` has the passes that use it run. */
ph_status executor_place(struct executor *executor, const struct resource *resource,
                         const struct placement *placement, bool is_new);
struct placement executor_placement(const struct executor *executor,
                                    const struct resource *resource);

/* Queues the passes whose inputs changed, and counts them in `stats`. */
ph_status executor_run(struct executor *executor, uint64_t frame, stream_set fresh,
                       ph_graph_stats *stats);
/* Once a profiled frame is done. `report` may be NULL. */
void executor_report_times(struct executor *executor, uint64_t frame,
                           void (*report)(void *, const ph_pass_time *), void *user);

/* ---- Among the executor's own files -------------------------------------------------------- */

void swap_states(struct executor *a, const struct resource *in_a, struct executor *b,
                 const struct resource *in_b);
/* Sets a kernel's arguments: all of them, or only new settings and memory that moves. */
ph_status pass_bind(struct executor *executor, const struct pass *pass, bool all);
ph_status pass_prepare_function(struct executor *executor, const struct pass *pass);
ph_status pass_run(struct executor *executor, const struct pass *pass, int turn);
/* Fills with a byte. A matrix keeps its count of rows. */
cl_int resource_fill(const struct executor *executor, const struct resource *resource,
                     cl_uchar byte, cl_event *event);

#endif
