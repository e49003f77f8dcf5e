/* The shape of a result's pixels, where those of its source are not square. */
#ifndef CLI_PIXEL_ASPECT_H
#define CLI_PIXEL_ASPECT_H

#include <pinhole/pinhole.h>

/* Both aspects are a pixel's width over its height. */
double pixel_aspect_of_result(double source_aspect, const ph_frame *source, const ph_shape *result);

#endif
