/* The element-wise end of a kernel. It finds the layer's result in the float4 `value`. */
#ifndef NETWORK_LOWER_WRITE_TERMS_H
#define NETWORK_LOWER_WRITE_TERMS_H

#include "network/lower/kernel.h"

/* Computes and stores all that the kernel's step stores. */
void write_stores(struct kernel *kernel);
/* Computes one term of any step, and gives its name. */
const char *write_term(struct kernel *kernel, const struct step *step, const struct term *term);

#endif
