/* Where a tensor's elements are in memory. Transposing, reshaping and slicing change only this. */
#ifndef NETWORK_LOWER_VIEW_H
#define NETWORK_LOWER_VIEW_H

#include "network/graph.h"

/* Position i is at i * step. With an `inner` size, the axis is two that a reshape has joined, and
 * it is at i / inner * outer_step + i % inner * step. */
struct axis {
    int size, step;
    int inner, outer_step;
};

struct view {
    struct buffer *buffer;
    int offset; /* in floats, as steps are */
    int rank;
    struct axis axes[MAX_RANK + 1]; /* those past the rank have size 1 */
};

/* These three have no gaps and no buffer. */
struct view view_in_order(struct sizes sizes);
struct view view_channels_last(struct sizes picture);
/* With its axes nested as those of `model`, which has the same rank. */
struct view view_like(struct sizes sizes, const struct view *model);

struct view view_transposed(const struct view *view, const int *order);
/* Undoes view_transposed(). */
struct view view_untransposed(const struct view *view, const int *order);
struct view view_broadcast(const struct view *view, struct sizes sizes);
/* These two give false, and leave the view as it was, if steps cannot express the result. Neither
 * fails on a view_in_order(). */
bool view_reshape(struct view *view, struct sizes sizes);
bool view_slice(struct view *view, int axis, int start, int step, int count);

int axis_offset(struct axis axis, int position);
/* The axis whose neighbours are closest in memory, but none in the mask `excluded`; or the rank. */
int view_closest_axis(const struct view *view, unsigned excluded);
/* Whether each four elements along `axis` are one aligned float4. */
bool view_is_packed(const struct view *view, int axis);
/* Whether they put each element at the same offset. */
bool views_agree(const struct view *a, const struct view *b);

#endif
