/* From a graph to launches, in float32. lower_graph() calls nothing of the host's, and
 * launch_network() does nothing else. */
#ifndef NETWORK_LOWER_LOWER_H
#define NETWORK_LOWER_LOWER_H

#include "network/graph.h"

#include <pinhole/node.h>

/* What one of a graph's inputs or outputs is to the node. */
struct connection {
    const char *pin;
    bool is_image, has_channels_last;
    bool is_linked;
    int fed_from; /* the output whose last value an input takes, or -1 */
};

struct lowering_request {
    const struct graph *graph;
    const struct connection *inputs, *outputs;
    ph_device_profile device;
};

/* Call it under arena_try(). The result uses the graph's constants. */
const struct lowered *lower_graph(struct arena *arena, const struct lowering_request *request);

/* In `plan`. A node with images for inputs has the pins `fit`, `order`, `scale` and `offset`. */
void launch_network(ph_node *node, const struct lowered *lowered);

#endif
