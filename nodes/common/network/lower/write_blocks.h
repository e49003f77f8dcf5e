/* A convolution or product on tensor cores. */
#ifndef NETWORK_LOWER_WRITE_BLOCKS_H
#define NETWORK_LOWER_WRITE_BLOCKS_H

#include "network/lower/kernel.h"

/* Declares the coordinates, from `item` and `place`, and starts the sums. It reads no tensor. */
void place_blocks(struct kernel *kernel);
/* Then this does the rest. */
void write_blocks(struct kernel *kernel);

#endif
