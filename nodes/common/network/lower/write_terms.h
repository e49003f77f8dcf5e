/* The element-wise end of a kernel. It finds the layer's result in the float4 `value`. */
#ifndef NETWORK_LOWER_WRITE_TERMS_H
#define NETWORK_LOWER_WRITE_TERMS_H

#include "network/lower/kernel.h"

/* Computes and stores all that the kernel's step stores. */
void write_stores(struct kernel *kernel);
/* Likewise for each sums[t] of a tile. `place` declares its coordinates, held to the tensor, and
 * whether it `is_inside`. This is the step's ending. */
void write_tile_stores(struct kernel *kernel, const char *place);
/* Computes one term of any step, and gives its name. */
const char *write_term(struct kernel *kernel, const struct step *step, const struct term *term);

#endif
