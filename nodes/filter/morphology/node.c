#include "filter/morphology.h"
#include "plan.h"

/* As in node.json. */
enum { OPEN, CLOSE, GRADIENT, TOP_HAT, BLACK_HAT };

static void plan_both(ph_node *node, ph_resource *output, int opens)
{
    ph_resource *half = ph_scratch(node, "half_done", ph_shape_of(node, "input"));
    plan_extreme(node, ph_pin(node, "input"), half, opens ? REDUCE_MINIMUM : REDUCE_MAXIMUM);
    plan_extreme(node, half, output, opens ? REDUCE_MAXIMUM : REDUCE_MINIMUM);
}

static void plan(ph_node *node)
{
    const int operation = ph_int(node, "operation");
    if (operation == OPEN || operation == CLOSE) {
        plan_both(node, ph_pin(node, "output"), operation == OPEN);
        return;
    }
    const ph_shape shape = ph_shape_of(node, "input");
    ph_resource *input = ph_pin(node, "input");
    ph_resource *upper = operation == TOP_HAT ? input : ph_scratch(node, "upper", shape);
    ph_resource *lower = operation == BLACK_HAT ? input : ph_scratch(node, "lower", shape);
    if (operation == GRADIENT) {
        plan_extreme(node, input, upper, REDUCE_MAXIMUM);
        plan_extreme(node, input, lower, REDUCE_MINIMUM);
    } else {
        plan_both(node, operation == TOP_HAT ? lower : upper, operation == TOP_HAT);
    }
    launch_quads(node, (ph_kernel_pass){
                           .kernel = "subtract",
                           .bind = {{"upper", upper}, {"lower", lower}},
                       });
}

PH_MODULE(.plan = plan)
