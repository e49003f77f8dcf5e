#include "frequency/transform.h"
#include "plan.h"

static void infer(ph_node *node)
{
    const ph_shape size = ph_shape_of(node, "input");
    if (ph_int(node, "real_output"))
        ph_set_shape(node, "output", ph_image(PH_FORMAT_R32F, size.width, size.height));
}

static void plan(ph_node *node)
{
    const ph_shape size = ph_shape_of(node, "input");
    const int32_t planes = ph_int(node, "rows") ? size.height : 1;
    const int32_t in_pairs = size.format == PH_FORMAT_R32F && size.width % 2 == 0;
    const int32_t columns = in_pairs ? size.width / 2 : size.width;
    define_number(node, "IN_PAIRS", in_pairs);
    ph_resource *numbers = ph_scratch(node, "numbers", complex_planes(columns, size.height, 1));
    ph_kernel_pass pass = {
        .kernel = "store_numbers",
        .grid = {columns, size.height},
        .bind = {{"plane_height", ph_constant_int(node, size.height / planes)}},
    };
    launch_quads(node, (ph_kernel_pass){.kernel = "load_numbers"});
    plan_transform(node, new_transform(node, columns, size.height / planes, planes), numbers);
    ph_launch(node, &pass);
    pass.kernel = "show_magnitude";
    pass.grid[0] = size.width;
    if (ph_is_linked(node, "magnitude"))
        ph_launch(node, &pass);
}

PH_MODULE(.infer = infer, .plan = plan)
