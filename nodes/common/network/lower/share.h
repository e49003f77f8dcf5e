/* How a step's work is shared among work-items. */
#ifndef NETWORK_LOWER_SHARE_H
#define NETWORK_LOWER_SHARE_H

#include "network/lower/step.h"

/* item.cl says how a work-item finds its own share from these. */
struct share {
    int group_size, groups;
    int tile_axis, tile; /* a work-item makes so many neighbours; the axis is -1 without tiles */
    int quads, places, across;
    int parts, spacing; /* so many work-items make one result together */
};

struct share share_step(const struct step *step, bool is_cpu);
/* How many places there are along an axis that is not the lanes'. */
int places_along(const struct step *step, const struct share *share, int axis);
/* How many elements a reduction takes for each result. */
int swept_count(const struct step *step);

#endif
