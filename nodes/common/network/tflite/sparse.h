/* Sparse constants, in the format of TACO (Kjolstad and others, 2017): a tree with a level for each
 * axis, which has either every index or a list of them. */
#ifndef NETWORK_TFLITE_SPARSE_H
#define NETWORK_TFLITE_SPARSE_H

#include "network/build.h"
#include "network/tflite/flatbuffer.h"

/* All the elements in C's order, of the type of `values`, with zeros for those that are left out.
 */
const uint8_t *tflite_densify(struct builder *builder, const struct tflite_sparsity *sparsity,
                              struct sizes sizes, struct tflite_array values);

#endif
