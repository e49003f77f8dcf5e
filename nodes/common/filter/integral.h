/* Plans the passes of integral.cl. */
#ifndef NODES_INTEGRAL_H
#define NODES_INTEGRAL_H

#include "filter/integral_constants.h"

#include <pinhole/node.h>

#include <stdbool.h>

struct integral {
    ph_resource *image;
    ph_shape size;     /* of the image */
    ph_resource *sums; /* an image that is one pixel wider and higher */
    int channel;       /* of a colour image */
    bool squared;      /* adds up the pixels' squares */
};

static inline void plan_integral(ph_node *node, const struct integral *integral)
{
    const int quads = ph_pieces(integral->size.width, 4);
    /* Eight bytes a column hold any INTEGRAL_TYPE. */
    const ph_shape shape =
        ph_image(PH_FORMAT_RG32F, 4 * quads, integral->size.height / INTEGRAL_BAND + 1);
    const ph_binding image = {"image", integral->image};
    const ph_binding bands = {"bands", ph_scratch(node, "integral_bands", shape)};
    const ph_binding above = {"above", ph_scratch(node, "integral_above", shape)};
    const ph_binding channel = {"channel", ph_constant_int(node, integral->channel)};
    const ph_binding squared = {"squared", ph_constant_int(node, integral->squared)};
    ph_launch(node, &(ph_kernel_pass){
                        .kernel = "integral_bands",
                        .grid = {quads, shape.height},
                        .group = {32, 4},
                        .bind = {image, bands, channel, squared},
                    });
    ph_launch(node, &(ph_kernel_pass){
                        .kernel = "integral_above",
                        .grid = {integral->size.width, INTEGRAL_SEGMENT},
                        .group = {INTEGRAL_SEGMENT, INTEGRAL_SEGMENT},
                        .bind = {image, bands, above},
                    });
    ph_launch(node, &(ph_kernel_pass){
                        .kernel = "integral_rows",
                        .grid = {1, ph_pieces(integral->size.height + 1, 4)},
                        .group = {INTEGRAL_SEGMENT * INTEGRAL_SEGMENT, 1},
                        .bind = {image, above, {"sums", integral->sums}, channel, squared},
                    });
}

#endif
