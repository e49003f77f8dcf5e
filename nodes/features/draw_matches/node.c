#include "draw/draw.h"

static void infer(ph_node *node)
{
    const ph_shape left = ph_shape_of(node, "input");
    const ph_shape right = ph_shape_of(node, "input2");
    ph_set_shape(node, "output",
                 ph_image(ph_shape_of(node, "output").format, left.width + right.width,
                          left.height > right.height ? left.height : right.height));
}

static void plan(ph_node *node)
{
    const ph_shape shape = ph_shape_of(node, "output");
    const int32_t matches = ph_shape_of(node, "matches").height;
    ph_resource *canvas = ph_scratch(node, "canvas", shape);
    ph_launch(node, &(ph_kernel_pass){"place_side_by_side", .grid = {shape.width, shape.height}});
    plan_stroke_list(node, 3 * matches);
    ph_launch(node,
              &(ph_kernel_pass){
                  .kernel = "mark_matches",
                  .grid = {matches},
                  .bind = {{"left_width", ph_constant_int(node, ph_shape_of(node, "input").width)}},
              });
    plan_strokes_over(node, 3 * matches, canvas, ph_pin(node, "output"), shape);
}

PH_MODULE(.infer = infer, .plan = plan)
