#include "cube.h"
#include "plan.h"

/* The kernel's parameters for one table. */
struct parameters {
    ph_resource *side, *lowest, *scale;
};

static struct parameters plan_table(ph_node *node, const char *name, struct color_table table)
{
    double lowest[4] = {0};
    double scale[4] = {0};
    for (int i = 0; table.side && i < 3; i++) {
        lowest[i] = table.lowest[i];
        scale[i] = (table.side - 1) / (table.highest[i] - table.lowest[i]);
    }
    if (table.side)
        ph_table(node, name, table.entries, table.count * sizeof(*table.entries));
    else
        ph_table(node, name, (float[4]){0}, sizeof(*table.entries));
    return (struct parameters){ph_constant_int(node, table.side),
                               ph_constant(node, PH_TYPE_VEC4, lowest),
                               ph_constant(node, PH_TYPE_VEC4, scale)};
}

static void plan(ph_node *node)
{
    const struct cube cube =
        *ph_text(node, "file") ? read_cube(node, ph_path(node, "file")) : (struct cube){0};
    const struct parameters curves = plan_table(node, "curves", cube.curves);
    const struct parameters lattice = plan_table(node, "lattice", cube.lattice);
    launch_quads(node, (ph_kernel_pass){
                           .kernel = "grade",
                           .bind = {{"curve_side", curves.side},
                                    {"curve_lowest", curves.lowest},
                                    {"curve_scale", curves.scale},
                                    {"lattice_side", lattice.side},
                                    {"lattice_lowest", lattice.lowest},
                                    {"lattice_scale", lattice.scale}},
                       });
}

PH_MODULE(.plan = plan)
