#include <pinhole/node.h>

/* Says once what each frame is to do. The kernel's parameters find all this by name. */
static void plan(ph_node *node)
{
    const ph_shape size = ph_shape_of(node, "input");
    const ph_shape fine = ph_image(PH_FORMAT_RGBA32F, size.width, size.height);
    ph_previous(node, "before", ph_state(node, "trail", fine));
    ph_launch(node, &(ph_kernel_pass){.kernel = "fade", .grid = {size.width, size.height}});
}

PH_MODULE(.plan = plan)
