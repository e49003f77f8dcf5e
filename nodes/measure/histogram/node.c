#include "format.h"
#include "measure/survey.h"

static void infer(ph_node *node)
{
    const int32_t channels = channels_of(ph_shape_of(node, "input").format);
    ph_set_shape(node, "histogram", ph_matrix(PH_FORMAT_F32, channels, ph_int(node, "bins")));
}

static void plan(ph_node *node)
{
    const ph_shape shape = ph_shape_of(node, "histogram");
    ph_clear(node,
             ph_scratch(node, "counts", ph_array(shape.width * shape.height, sizeof(int32_t))));
    plan_survey(node, "count_bins");
    ph_launch(node, &(ph_kernel_pass){.kernel = "write_histogram", .grid = {shape.height}});
}

PH_MODULE(.infer = infer, .plan = plan)
