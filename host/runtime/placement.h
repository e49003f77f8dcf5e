/* Where an image, matrix or list lies in a device's memory. */
#ifndef RUNTIME_PLACEMENT_H
#define RUNTIME_PLACEMENT_H

#include "runtime/device.h"

struct placement {
    cl_mem memory;
    struct {
        cl_int width, height;
        cl_int pitch_or_x, offset_or_y; /* of a buffer, or of a texture */
    } layout;                           /* kernels get it as it stands here */
    cl_int color_space;                 /* and this too, for a YUV frame */
};

#endif
