/* Turns a document, and those that it nests, into nodes and linked terminals. It goes on after
 * an error, so that all are reported at once, but says nothing that only follows from one. */
#ifndef MODEL_NETWORK_EXPAND_H
#define MODEL_NETWORK_EXPAND_H

#include "model/network.h"

/* Nested graphs that are among `known_files` are not read again. */
void network_expand(struct network *network, const struct map *known_files);

#endif
