#include "frequency/correlation.h"

static void infer(ph_node *node)
{
    const ph_format format = float_format_of(ph_shape_of(node, "input").format);
    ph_set_shape(node, "output", valid_region(node, "kernel", ph_shape_of(node, "kernel"), format));
}

static void plan(ph_node *node)
{
    const double *block_size = ph_numbers(node, "block_size");
    struct correlation correlation = {
        .weights = ph_shape_of(node, "kernel"),
        .is_color = channels_of(ph_shape_of(node, "input").format) > 1,
        .block = {(int32_t)block_size[0], (int32_t)block_size[1]},
    };
    begin_correlation(node, &correlation);
    ph_scratch(node, "summary", ph_array(1, 4 * sizeof(float)));
    ph_launch(node, &(ph_kernel_pass){.kernel = "weigh_kernel", .grid = {WEIGHING_GROUP}});
    finish_correlation(node, &correlation, ph_pin(node, "output"));
}

PH_MODULE(.infer = infer, .plan = plan)
