/* What the files of the builder share, and readers don't need. */
#ifndef NETWORK_BUILD_PARTS_H
#define NETWORK_BUILD_PARTS_H

#include "network/build.h"

/* Adds a copy of `operation`, which reads those of the tensors that are not NULL, and gives its
 * output. An empty output is a constant, and needs no operation. */
struct tensor *add_operation(struct builder *builder, struct operation operation,
                             struct sizes sizes, bool is_whole, struct tensor *x, struct tensor *y,
                             struct tensor *z);

/* Counts work on the host against the same limit as constants, so that no file takes long. */
void spend_bytes(struct builder *builder, int64_t bytes);
/* Refuses a layer that would keep a device busy for minutes. */
void limit_work(struct builder *builder, struct sizes output, int64_t steps_for_each);

/* A constant of zeros, for the caller to fill in through `floats` or `wholes`. */
struct blank {
    struct tensor *tensor;
    float *floats;
    int64_t *wholes;
};

struct blank add_blank(struct builder *builder, struct sizes sizes, bool is_whole);

static inline void copy_element(struct blank to, int64_t index, const struct tensor *from,
                                int64_t source)
{
    if (to.wholes)
        to.wholes[index] = constant_whole(from, source);
    else
        to.floats[index] = (float)constant_number(from, source);
}

int64_t whole_of_number(double number);

/* How far apart neighbours on each axis are, in elements. */
struct strides {
    int64_t at[MAX_RANK];
};

/* Those that read a tensor of `sizes` as if it were broadcast to `rank` axes. */
struct strides broadcast_strides(struct sizes sizes, int rank);

/* Visits a tensor's elements in order. Start from {sizes}. */
struct cursor {
    struct sizes sizes;
    int at[MAX_RANK];
};

static inline void cursor_advance(struct cursor *cursor)
{
    for (int axis = cursor->sizes.rank - 1; axis >= 0; axis--) {
        if (++cursor->at[axis] < cursor->sizes.at[axis])
            return;
        cursor->at[axis] = 0;
    }
}

static inline int64_t cursor_offset(const struct cursor *cursor, const struct strides *strides)
{
    int64_t offset = 0;
    for (int axis = 0; axis < cursor->sizes.rank; axis++)
        offset += cursor->at[axis] * strides->at[axis];
    return offset;
}

#endif
