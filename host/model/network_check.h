/* Puts a network's nodes in order, and checks what needs no sizes: cycles, types and ranges. */
#ifndef MODEL_NETWORK_CHECK_H
#define MODEL_NETWORK_CHECK_H

#include "model/network.h"

void network_order(struct network *network);
/* Also narrows each unlinked input to what all the pins that it supplies allow. */
void network_check(struct network *network);

#endif
