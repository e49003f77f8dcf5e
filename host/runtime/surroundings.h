/* All that a plan depends on besides its network. */
#ifndef RUNTIME_SURROUNDINGS_H
#define RUNTIME_SURROUNDINGS_H

#include "runtime/stills.h"
#include "runtime/tap.h"

struct surroundings {
    const struct device *device; /* NULL until it is needed */
    struct launch_shape launch;
    struct port *ports;
    struct tap *taps;
    struct stills *stills;
    char *stand_in; /* the node type that supplies images which are not fed; may be NULL */
    uint64_t flags; /* the graph's */
};

/* Plans the network for the ports and taps as they are now. It needs no device. */
ph_status plan_in(const struct surroundings *around, struct network *network, bool shapes_only,
                  struct plan **plan);

#endif
