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

struct history_state {
    int32_t frames_seen;
    int ancestor; /* the index of the history in the plan before that it continues, or -1 */
};

struct executor {
    struct arena arena;
    int references;
    struct executor *next; /* while it waits to be destroyed */
    const struct device *device;
    struct plan *plan;
    bool poisons;

    /* Each of these has the order of the plan's list of that name. */
    struct buffer_state *buffers;
    struct resource_state *resources;
    struct pass_state *passes;
    struct history_state *histories;
    bool *stage_runs;
    bool has_run;

    struct lease block;        /* the values that passes compute */
    uint8_t *values;           /* the host's copy of those, and then the settings */
    uint8_t *submitted_values; /* the settings that outlets read, as the last frame had them */
    uint64_t revision;         /* counts the changes of settings */
};

#endif
