/* A module with state. `age` stays the same until there is a new frame, so running twice for one
 * frame writes the same column twice. */
#include <pinhole/node.h>

static void plan(ph_node *node)
{
    const ph_shape shape = ph_shape_of(node, "input");
    ph_state(node, "columns", shape);
    ph_launch(node, &(ph_kernel_pass){.kernel = "record_column", .grid = {shape.height}});
    ph_launch(node, &(ph_kernel_pass){.kernel = "unroll", .grid = {shape.width, shape.height}});
}

PH_MODULE(.plan = plan)
