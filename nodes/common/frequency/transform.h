/* Forward Fourier transforms of complex floats, in place, by VkFFT.
 *
 * The inverse of x is the conjugate of the transform of x's conjugate. The kernels on either side
 * see to that at no cost, and VkFFT has half as much to compile. */
#ifndef NODES_TRANSFORM_H
#define NODES_TRANSFORM_H

#include <pinhole/node.h>

struct transform;

/* For `planes` arrays of `width` x `height` that follow each other with no gaps. */
struct transform *new_transform(ph_node *node, int32_t width, int32_t height, int32_t planes);

/* Adds a pass. All the passes of one transform share its compiled kernels. */
void plan_transform(ph_node *node, struct transform *transform, ph_resource *numbers);

static inline ph_shape complex_planes(int32_t width, int32_t height, int32_t planes)
{
    return ph_array(height * planes, (size_t)width * 2 * sizeof(float));
}

#endif
