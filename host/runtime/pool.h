/* Buffers that pass from one plan to the next.
 *
 * A new plan borrows the running plan's buffers while that one is still using them. This is safe
 * because all frames go through one queue, in order, and the old plan never runs again once the
 * new one has. So a borrower must not touch the contents before its own first frame. */
#ifndef RUNTIME_POOL_H
#define RUNTIME_POOL_H

#include "runtime/memory.h"

#include <stdatomic.h>

struct pooled {
    atomic_int references;
    size_t bytes;
    cl_mem memory;        /* on the device, */
    struct pinned pinned; /* or else on the host */
};

/* One buffer that a plan needs. */
struct lease {
    size_t bytes; /* 0 if it needs none in this place */
    bool is_pinned;
    struct pooled *pooled; /* NULL until it has one */
};

typedef LIST(struct lease) lease_list;

/* Gives `lease` the same buffer as `other`, in place of any that it had. */
void lease_share(const struct device *device, struct lease *lease, const struct lease *other);
/* Gives each lease that is `wanting` a buffer of its own from those `on_offer`, as far as they
 * fit. Both lists are put in another order. */
void pool_lend(const struct device *device, lease_list wanting, lease_list on_offer);
/* Allocates for a lease that has no buffer yet. */
ph_status lease_fill(const struct device *device, struct lease *lease);
/* A buffer is freed when its last lease ends. */
void lease_end(const struct device *device, struct lease *lease);

#endif
