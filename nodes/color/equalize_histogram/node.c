#include "format.h"
#include "measure/survey.h"

/* The kernels round to 8 bits themselves, since a conversion would make NaN a level. */
static void infer(ph_node *node)
{
    ph_shape shape = ph_shape_of(node, "input");
    shape.format = channels_of(shape.format) == 1 ? PH_FORMAT_R8 : PH_FORMAT_RGBA8;
    ph_set_shape(node, "output", shape);
}

static void plan(ph_node *node)
{
    plan_level_counts(node);
    plan_survey(node, "equalize");
}

PH_MODULE(.infer = infer, .plan = plan)
