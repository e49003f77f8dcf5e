#include "filter/integral.h"

/* Whether even a white image's sums fit an r32i. */
static bool has_small_sums(ph_shape input)
{
    return input.format == PH_FORMAT_R8 &&
           (int64_t)input.width * input.height * UINT8_MAX <= INT32_MAX;
}

static void infer(ph_node *node)
{
    const ph_shape input = ph_shape_of(node, "input");
    ph_shape sums = ph_image(PH_FORMAT_RG32F, input.width + 1, input.height + 1);
    ph_set_shape(node, "squares", sums);
    if (has_small_sums(input))
        sums.format = PH_FORMAT_R32I;
    ph_set_shape(node, "output", sums);
}

static void plan(ph_node *node)
{
    const ph_shape input = ph_shape_of(node, "input");
    const bool has_squares = ph_is_linked(node, "squares");
    ph_define(node, "INTEGRAL_TYPE", has_small_sums(input) && !has_squares ? "uint" : "ulong");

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
