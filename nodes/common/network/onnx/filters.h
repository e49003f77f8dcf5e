/* Resizes that a graph's sampling cannot express, as products with a matrix of weights. */
#ifndef NETWORK_ONNX_FILTERS_H
#define NETWORK_ONNX_FILTERS_H

#include "network/build.h"

/* Of one axis. Its `sampling` is that of a picture's rows. */
struct filter {
    struct sampling sampling;
    double rounding;       /* added to a position, before the nearest is taken as its floor */
    double width;          /* 1, or more against aliasing */
    bool excludes_outside; /* instead of letting the edges' elements go on */
    bool fills_outside;    /* positions past the outermost elements give `fill` */
    float fill;
};

struct tensor *onnx_filter_axis(struct builder *builder, struct tensor *x, int axis, int size,
                                const struct filter *filter);

#endif
