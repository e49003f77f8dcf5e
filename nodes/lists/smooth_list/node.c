#include "opencl_types.h"

#include "constants.h"
#include "lists/roster.h"

/* The output needs no more room than the input has. */
static void infer(ph_node *node)
{
    ph_shape shape = ph_shape_of(node, "list_in");
    if (shape.height > ph_int(node, "max_count"))
        shape.height = ph_int(node, "max_count");
    ph_set_shape(node, "list_out", shape);
}

static void plan(ph_node *node)
{
    plan_roster(node, "filters", "filters_before", sizeof(Filter));
    launch_one_group(node, "smooth_records");
}

PH_MODULE(.infer = infer, .plan = plan)
