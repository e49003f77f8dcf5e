/* The text and the bindings of one launch, while they are written. */
#ifndef NETWORK_LOWER_KERNEL_H
#define NETWORK_LOWER_KERNEL_H

#include "base/text.h"
#include "network/lower/share.h"

enum { MAX_KERNEL_NUMBERS = 2048 };

typedef LIST(int) number_list;

struct launch {
    const char *kernel;
    int groups, group_size;
    int binding_count;
    const char *names[PH_MAX_BINDINGS];
    struct buffer *buffers[PH_MAX_BINDINGS];
};

struct lowered {
    const char *source;
    struct buffer *tensors;
    LIST(struct launch) launches;
};

/* In its text, i0, i1 and so on are a work-item's coordinates: along the lanes, the first. `entry`
 * is its place in the node's batch, and `is_used` says whether that is below the node's `count`. */
struct kernel {
    struct arena *arena;
    const struct step *step;
    struct share share;
    struct text parameters, body;
    struct text ending; /* the step's lines that belong at `ending_at` in the body */
    size_t ending_at;
    struct launch *launch;
    struct buffer *constants; /* the pool for tables that have none yet */
    number_list own;          /* what sets the step apart from others with the same text */
    bool is_chained;          /* its groups wait for those of earlier bundles */
    /* A CPU's compiler is slow, so there sizes come from a table, and many layers have one text. */
    bool is_for_cpu;
    int shared_count; /* of the float4s in `shared`, in local memory */
    int number_count;
    int numbers[MAX_KERNEL_NUMBERS];
};

/* Adds a line to the body. */
void kernel_line(struct kernel *kernel, const char *format, ...) PRINTF_LIKE(2);

/* Moves the lines from `start` on to the ending, in which steps that share code may differ. */
void kernel_cut_ending(struct kernel *kernel, size_t start);

/* Makes `shared` hold at least so many float4s for each work-item. */
void kernel_share_memory(struct kernel *kernel, int count);

/* The rest give expressions. */
const char *kernel_int(struct kernel *kernel, int number);
const char *kernel_float(struct kernel *kernel, float number);
/* A size, step or offset that the code's form does not depend on. The steps of a chain that differ
 * only in these have one text. */
const char *kernel_own(struct kernel *kernel, int number);
/* The same, also where steps only run side by side. */
const char *kernel_always_own(struct kernel *kernel, int number);
/* An int2 of (across, down), from a graph's (down, across). */
const char *kernel_pair(struct kernel *kernel, int down, int across);
/* The same, of two numbers like those of kernel_own(). */
const char *kernel_own_pair(struct kernel *kernel, int down, int across);
/* Makes it or its pool a parameter, if that is none yet. */
const char *kernel_buffer(struct kernel *kernel, struct buffer *buffer, bool writes);
/* A pointer to these ints, which must last. */
const char *kernel_table(struct kernel *kernel, const int *numbers, int count);
/* An Axis. */
const char *kernel_axis(struct kernel *kernel, const struct view *view, int axis);
/* An int4 of each lane's coordinate along one of a step's axes. */
const char *kernel_lanes(struct kernel *kernel, const struct step *step, int axis);
/* Of the work-item's element, as if the coordinates in the mask `skipped` were 0. */
const char *kernel_offset(struct kernel *kernel, const struct view *view, unsigned skipped);
/* The same as a pointer. */
const char *kernel_address(struct kernel *kernel, const struct view *view, unsigned skipped,
                           bool writes);
const char *kernel_load(struct kernel *kernel, const struct view *view, int lane_axis);

/* Declares the table of numbers, and gives the parameters and the body. */
const char *kernel_finish(struct kernel *kernel);

#endif
