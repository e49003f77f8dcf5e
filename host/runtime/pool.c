#include "runtime/pool.h"

#include <stdlib.h>

void lease_share(const struct device *device, struct lease *lease, const struct lease *other)
{
    struct pooled *pooled = other->pooled;
    if (pooled)
        pooled->references++;
    lease_end(device, lease);
    lease->pooled = pooled;
}

static size_t size_of(const struct lease *lease)
{
    return lease->pooled ? lease->pooled->bytes : lease->bytes;
}

/* Device memory first, and then from the smallest up. */
static int compare(const struct lease *first, const struct lease *second)
{
    if (first->is_pinned != second->is_pinned)
        return first->is_pinned - second->is_pinned;
    return (size_of(first) > size_of(second)) - (size_of(first) < size_of(second));
}

static int compare_items(const void *a, const void *b)
{
    return compare(*(struct lease *const *)a, *(struct lease *const *)b);
}

/* Goes up both sorted lists at once. A buffer that is lent leaves a NULL among the offers. */
static void lend_within(const struct device *device, lease_list wanting, lease_list on_offer,
                        int percent_wasted)
{
    int next = 0;
    EACH (lease, wanting) {
        if (lease->pooled)
            continue;
        while (next < on_offer.count &&
               (!on_offer.items[next] || compare(on_offer.items[next], lease) < 0))
            next++;
        const struct lease *offer = next < on_offer.count ? on_offer.items[next] : NULL;
        if (offer && offer->is_pinned == lease->is_pinned &&
            (size_of(offer) - lease->bytes) * 100 <= lease->bytes * percent_wasted) {
            lease_share(device, lease, offer);
            on_offer.items[next] = NULL;
        }
    }
}

void pool_lend(const struct device *device, lease_list wanting, lease_list on_offer)
{
    enum { MOST_PERCENT_WASTED = 25 };
    if (!wanting.count || !on_offer.count)
        return;
    qsort(wanting.items, wanting.count, sizeof(void *), compare_items);
    qsort(on_offer.items, on_offer.count, sizeof(void *), compare_items);
    /* Exact fits come first, or a new small buffer would take a larger one that is still needed. */
    lend_within(device, wanting, on_offer, 0);
    lend_within(device, wanting, on_offer, MOST_PERCENT_WASTED);
}

ph_status lease_fill(const struct device *device, struct lease *lease)
{
    if (lease->pooled || !lease->bytes)
        return PH_OK;
    struct pooled *pooled = lease->pooled = calloc(1, sizeof(*pooled));
    if (!pooled)
        return error_out_of_memory();
    pooled->references = 1;
    pooled->bytes = lease->bytes;
    return lease->is_pinned ? pinned_create(device, lease->bytes, &pooled->pinned)
                            : device_allocate(device, lease->bytes, &pooled->memory);
}

void lease_end(const struct device *device, struct lease *lease)
{
    struct pooled *pooled = lease->pooled;
    lease->pooled = NULL;
    if (!pooled || --pooled->references > 0)
        return;
    release_memory(&pooled->memory);
    pinned_destroy(device, &pooled->pinned);
    free(pooled);
}
