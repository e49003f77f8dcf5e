#include "filter/integral.h"

static void infer(ph_node *node)
{
    const ph_shape input = ph_shape_of(node, "input");
    ph_shape sums = ph_image(PH_FORMAT_R32F, input.width + 1, input.height + 1);
    ph_set_shape(node, "squares", sums);
    if (input.format == PH_FORMAT_R8)
        sums.format = PH_FORMAT_R32I;
    ph_set_shape(node, "output", sums);
}

static void plan(ph_node *node)
{
    const ph_shape input = ph_shape_of(node, "input");
    const bool has_squares = ph_is_linked(node, "squares");
    const char *whole = input.format == PH_FORMAT_R8 && !has_squares ? "uint" : "ulong";
    ph_define(node, "INTEGRAL_TYPE", input.format == PH_FORMAT_R32F ? "float" : whole);

    struct integral integral = {.image = ph_pin(node, "input"), .size = input};
    integral.sums = ph_pin(node, "output");
    plan_integral(node, &integral);
    if (has_squares) {
        integral.sums = ph_pin(node, "squares");
        integral.squared = true;
        plan_integral(node, &integral);
    }
}

PH_MODULE(.infer = infer, .plan = plan)
