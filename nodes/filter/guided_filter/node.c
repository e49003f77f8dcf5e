#include <pinhole/node.h>

static const char *guide_pin(ph_node *node)
{
    return ph_is_linked(node, "guide") ? "guide" : "input";
}

static void infer(ph_node *node)
{
    ph_shape shape = ph_shape_of(node, guide_pin(node));
    shape.format = ph_shape_of(node, "input").format;
    ph_set_shape(node, "output", shape);
}

static void plan(ph_node *node)
{
    const ph_shape size = ph_shape_of(node, "output");
    const int32_t subsample = ph_int(node, "subsample");
    const ph_shape small = ph_image(PH_FORMAT_RGBA32F, ph_pieces(size.width, subsample),
                                    ph_pieces(size.height, subsample));
    const char *const images[] = {"samples", "means",      "squares",  "products",
                                  "matches", "local_fits", "row_fits", "fits"};
    for (size_t i = 0; i < sizeof(images) / sizeof(*images); i++)
        ph_scratch(node, images[i], small);

    const ph_binding guide = {"guide", ph_pin(node, guide_pin(node))};
    ph_launch(node, &(ph_kernel_pass){
                        .kernel = "shrink", .grid = {small.width, small.height}, .bind = {guide}});
    const char *const kernels[] = {"measure_across", "fit_down", "average_across", "average_down"};
    for (size_t i = 0; i < sizeof(kernels) / sizeof(*kernels); i++)
        ph_launch(node,
                  &(ph_kernel_pass){.kernel = kernels[i], .grid = {small.width, small.height}});
    ph_launch(node, &(ph_kernel_pass){.kernel = "apply_fits",
                                      .grid = {ph_pieces(size.width, 4), size.height},
                                      .bind = {guide}});
}

PH_MODULE(.infer = infer, .plan = plan)
