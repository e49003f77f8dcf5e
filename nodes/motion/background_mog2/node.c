#include "constants.h"
#include "format.h"

static void plan(ph_node *node)
{
    const ph_shape size = ph_shape_of(node, "input");
    const int is_grey = channels_of(size.format) == 1;
    const int32_t count = size.width * size.height;
    ph_state(node, "used", ph_image(PH_FORMAT_R8, size.width, size.height));
    ph_state(node, "weights", ph_array(count, MODES * sizeof(float)));
    ph_state(node, "bells", ph_array(count, MODES * sizeof(float) * (is_grey ? 2 : 4)));
    ph_launch(node, &(ph_kernel_pass){.kernel = "subtract", .grid = {size.width, size.height}});
    if (ph_is_linked(node, "background"))
        ph_launch(node, &(ph_kernel_pass){.kernel = "show", .grid = {size.width, size.height}});
}

PH_MODULE(.plan = plan)
