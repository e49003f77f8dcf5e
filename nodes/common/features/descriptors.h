/* What planning needs to know of descriptors.cl. */
#ifndef NODES_DESCRIPTORS_H
#define NODES_DESCRIPTORS_H

#include "features/descriptor_constants.h"

#include <pinhole/node.h>

static inline int32_t element_bytes(ph_shape descriptors)
{
    return descriptors.format == PH_FORMAT_F32 ? sizeof(float) : 1;
}

/* The columns that a collection has beyond its descriptors'. */
static inline int32_t origin_columns(ph_shape descriptors)
{
    return ORIGIN_BYTES / element_bytes(descriptors);
}

/* Fails unless the pin is unlinked, or holds descriptors of this format and length. */
static inline void check_descriptors(ph_node *node, const char *pin, ph_shape model,
                                     int32_t is_collection)
{
    const ph_shape shape = ph_shape_of(node, pin);
    const int32_t columns = shape.width - (is_collection ? origin_columns(shape) : 0);
    if (ph_is_linked(node, pin) && (shape.format != model.format || columns != model.width))
        ph_fail(node,
                "\"%s\" has descriptors of %d %s, but the others have %d %s; describe all images "
                "in the same way",
                pin, columns, shape.format == PH_FORMAT_F32 ? "floats" : "bytes", model.width,
                model.format == PH_FORMAT_F32 ? "floats" : "bytes");
}

#endif
