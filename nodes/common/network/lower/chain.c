#include "network/lower/chain.h"

#include "network/lower/share.h"

enum {
    MOST_SHORT_ITEMS = 3 * GPU_ITEMS,
    MOST_STEPS = 64, /* a chain's steps all get the registers of the one that needs most */
};

/* A long bundle hides its launch, and is faster with registers for itself alone. */
static bool is_short(const struct bundle *bundle, ph_device_profile device)
{
    int64_t items = 0;
    EACH (step, bundle->steps) {
        const struct share share = share_step(step, device, 0);
        items += (int64_t)share.groups * share.group_size;
    }
    return !bundle->is_alone && items <= MOST_SHORT_ITEMS;
}

chain_list chain_bundles(struct arena *arena, bundle_list bundles, ph_device_profile device)
{
    chain_list chains = {0};
    struct chain *open = NULL;
    EACH (bundle, bundles) {
        /* The first launch clears the others' counters. */
        const bool may_join = has_tensor_cores(device) && chains.count && is_short(bundle, device);
        struct chain *chain = open;
        if (!chain || !may_join || chain->steps + bundle->steps.count > MOST_STEPS ||
            chain->bindings + bundle->bindings > MAX_OWN_BINDINGS) {
            chain = NEW(arena, struct chain, 0);
            APPEND(arena, chains, chain);
        }
        APPEND(arena, chain->bundles, bundle);
        chain->steps += bundle->steps.count;
        chain->bindings += bundle->bindings;
        EACH (step, bundle->steps)
            chain->group_size = share_step(step, device, chain->group_size).group_size;
        open = may_join ? chain : NULL;
    }
    return chains;
}
