/* An executor is a plan made ready on a device. This is what its several files work on. */
#ifndef RUNTIME_EXECUTOR_DATA_H
#define RUNTIME_EXECUTOR_DATA_H

#include "compile/plan.h"
#include "runtime/constants.h"
#include "runtime/placement.h"
#include "runtime/pool.h"

struct buffer_state {
    struct lease lease;
    struct constant *constant; /* in place of that, for a table or an unlinked input */
};

struct resource_state {
    struct placement placement; /* its memory is in `buffers` if the plan allocated it */
    struct lease host_copy;
    const struct pass *first_use;
    bool has_changed; /* since the last frame */
};

struct pass_state {
    cl_kernel kernel;
    cl_int *words;        /* the numbers among its arguments; see compile/signature.h */
    int vectors;          /* that those fill */
    cl_uint first_memory; /* the index of the first operand's memory */
    bool has_new_words;   /* since the kernel was last given them */
    bool reports;         /* as progress_bind() keeps it */
    void *instance;       /* of a pass that is a C function */
    struct deferral *deferral;
    ph_argument *arguments;
    float (*values)[PH_MAX_NUMBERS];
    cl_event marks[RING][2]; /* when profiling: its event, or those before and after it */
};

struct history_state {
    int32_t frames_seen;
    double time;  /* of the last of them */
    int ancestor; /* the index of the history in the plan before that it continues, or -1 */
};

/* What is particular to one submit. */
struct moment {
    uint64_t frame;
    double time, delta; /* in seconds */
    stream_set fresh;   /* the sources that have a new frame */
    stream_set moving;  /* those whose frames keep coming */
    bool waits;         /* for deferred passes */
};

/* Whether what these streams reach gets a new frame. Time gives one wherever no source moves. */
static inline bool streams_advance(stream_set streams, const struct moment *moment)
{
    return (streams & (moment->fresh | CLOCK_STREAM)) ||
           ((streams & TIME_STREAM) && !(streams & moment->moving));
}

struct executor {
    struct arena arena;
    int references;
    struct executor *next; /* while it waits to be destroyed */
    const struct device *device;
    struct plan *plan;
    bool poisons;
    bool is_timed; /* in the frame that is being queued */

    /* Each of these has the order of the plan's list of that name. */
    struct buffer_state *buffers;
    struct resource_state *resources;
    struct pass_state *passes;
    struct history_state *histories;
    bool *stage_runs;
    bool has_run;

    struct lease block;      /* the values that passes compute */
    uint8_t *values;         /* the host's copy of those, and then the settings */
    struct value *submitted; /* by outlet: a setting that it reads, as the last frame had it */
    double *terms;           /* the values of the formulas' terms on the host */
};

#endif
