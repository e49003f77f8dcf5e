/* The shape of a result's pixels, where those of its source are not square. */
#ifndef CLI_PIXEL_ASPECT_H
#define CLI_PIXEL_ASPECT_H

#include "cli/io/source.h"

/* A pixel's width over its height. Zero if there is no source, or it does not say. */
double pixel_aspect_of_result(const struct source *source, const ph_shape *result);

#endif
