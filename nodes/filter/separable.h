/* Plans the two passes of box.cl and of weighted.cl. */
#ifndef NODES_SEPARABLE_H
#define NODES_SEPARABLE_H

#include <pinhole/node.h>

/* As in separable.cl and box.cl. */
enum { ROW_GROUP = 128, ROW_MADE = 120, COLUMN_GROUP = 16, COLUMN_RUN = 8 };
enum reduction { REDUCE_MEAN, REDUCE_MINIMUM, REDUCE_MAXIMUM };

/* The images have the size and the channels of the node's input. */
struct separable {
    ph_resource *input, *output, *border;
};

/* The input's shape with finer levels, for sums that are to be rounded only once. */
static inline ph_shape finer_input(ph_node *node)
{
    ph_shape shape = ph_shape_of(node, "input");
    switch (shape.format) {
    case PH_FORMAT_R8: shape.format = PH_FORMAT_R16; break;
    case PH_FORMAT_RGBA8: shape.format = PH_FORMAT_RGBA16; break;
    case PH_FORMAT_R16: shape.format = PH_FORMAT_R32F; break;
    case PH_FORMAT_RGBA16:
    case PH_FORMAT_RGBA16F: shape.format = PH_FORMAT_RGBA32F; break;
    default: break;
    }
    return shape;
}

/* A `column_group` of 0 leaves it to the host. */
static inline void plan_separable(ph_node *node, struct separable filter, const char *along_rows,
                                  const char *down_columns, int32_t column_group, ph_shape between,
                                  ph_binding setting)
{
    const int cell_pixels = between.format <= PH_FORMAT_R32I ? 4 : 1;
    ph_scratch(node, "rows", between);
    ph_launch(node, &(ph_kernel_pass){
                        .kernel = along_rows,
                        .grid = {ph_pieces(between.width, 4 * ROW_MADE) * ROW_GROUP,
                                 ph_pieces(between.height, cell_pixels)},
                        .group = {ROW_GROUP, 1},
                        .bind = {{"input", filter.input}, {"border", filter.border}, setting},
                    });
    ph_launch(node, &(ph_kernel_pass){
                        .kernel = down_columns,
                        .grid = {ph_pieces(between.width, cell_pixels),
                                 ph_pieces(between.height, COLUMN_RUN)},
                        .group = {column_group, column_group},
                        .bind = {{"output", filter.output}, {"border", filter.border}, setting},
                    });
}

static inline void plan_box(ph_node *node, struct separable filter, enum reduction reduction)
{
    const ph_shape between =
        reduction == REDUCE_MEAN ? finer_input(node) : ph_shape_of(node, "input");
    plan_separable(node, filter, "box_rows", "box_columns", COLUMN_GROUP, between,
                   (ph_binding){"reduction", ph_constant_int(node, (int32_t)reduction)});
}

static inline void plan_weighted(ph_node *node, struct separable filter, ph_resource *sigma)
{
    plan_separable(node, filter, "weigh_rows", "weigh_columns", 0, finer_input(node),
                   (ph_binding){"sigma", sigma});
}

/* From the node's input, with the node's border. */
static inline struct separable input_to(ph_node *node, ph_resource *output)
{
    return (struct separable){ph_pin(node, "input"), output, ph_pin(node, "border")};
}

/* Launches a kernel that takes four pixels of the input's size in each work-item. */
static inline void launch_quads(ph_node *node, const char *kernel)
{
    const ph_shape size = ph_shape_of(node, "input");
    ph_launch(node,
              &(ph_kernel_pass){.kernel = kernel, .grid = {ph_pieces(size.width, 4), size.height}});
}

#endif
