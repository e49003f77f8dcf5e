#include "constants.h"
#include "product.h"

#include <stdbool.h>

/* CLBlast's tiles divide this. Large matrices are padded to it, or it would copy them to do so. */
enum { PADDING = 128, PADDED_FROM = 512 };

struct element {
    const char *name, *type, *real;
    size_t bytes;
};

static struct element element_of(ph_format format)
{
    switch (format) {
    case PH_FORMAT_F32: return (struct element){"f32", "float", "float", 4};
    case PH_FORMAT_F64: return (struct element){"f64", "double", "double", 8};
    case PH_FORMAT_C32: return (struct element){"c32", "float2", "float", 8};
    default: return (struct element){"c64", "double2", "double", 16};
    }
}

/* Its shape once it is transposed. */
static ph_shape operand(ph_node *node, const char *pin, const char *transpose)
{
    const ph_shape shape = ph_shape_of(node, pin);
    const ph_format format = ph_shape_of(node, "a").format;
    if (ph_is_linked(node, pin) && !ph_is_linked(node, "a"))
        ph_fail(node, "\"%s\" is linked but \"a\" is not; link a matrix to \"a\"", pin);
    if (ph_is_linked(node, pin) && shape.format != format)
        ph_fail(node, "\"%s\" is %s, but \"a\" is %s; give them one format", pin,
                element_of(shape.format).name, element_of(format).name);
    return ph_int(node, transpose) ? ph_matrix(format, shape.height, shape.width) : shape;
}

static void infer(ph_node *node)
{
    const ph_shape a = operand(node, "a", "transpose_a");
    const ph_shape b = operand(node, "b", "transpose_b");
    const ph_shape c = operand(node, "c", "transpose_c");
    const int32_t columns = ph_is_linked(node, "b") ? b.width : a.width;
    if (ph_is_linked(node, "b") && a.width != b.height)
        ph_fail(node,
                "\"a\" has %d columns, but \"b\" has %d rows; they must be equal, so check "
                "\"transpose_a\" and \"transpose_b\"",
                a.width, b.height);
    if (ph_is_linked(node, "c") && (c.height != a.height || c.width != columns))
        ph_fail(node,
                "the product has %d rows and %d columns, but \"c\" has %d and %d; they must be "
                "equal, so check \"transpose_c\"",
                a.height, columns, c.height, c.width);
    ph_set_shape(node, "output", ph_matrix(a.format, columns, a.height));
}

static ph_resource *new_packed(ph_node *node, const char *name, int32_t columns, int32_t rows)
{
    const size_t bytes = element_of(ph_shape_of(node, "a").format).bytes;
    return ph_scratch(node, name, ph_array(rows, columns * bytes));
}

static ph_resource *pack(ph_node *node, const char *pin, bool swaps, int32_t columns, int32_t rows)
{
    ph_resource *packed = new_packed(node, "packed", columns, rows);
    ph_launch(node, &(ph_kernel_pass){
                        .kernel = "pack",
                        .grid = {columns, ph_pieces(rows, TILE) * TILE_ROWS},
                        .group = {TILE, TILE_ROWS},
                        .bind = {{"matrix", ph_pin(node, pin)},
                                 {"swaps", ph_constant_int(node, swaps)},
                                 {"columns", ph_constant_int(node, columns)},
                                 {"rows", ph_constant_int(node, rows)}},
                    });
    return packed;
}

static int32_t padded(int32_t side)
{
    return side < PADDED_FROM ? side : PADDING * ph_pieces(side, PADDING);
}

static ph_resource *plan_product(ph_node *node, ph_shape output)
{
    const bool transpose_a = ph_int(node, "transpose_a");
    struct product *product = ph_allocate(node, sizeof(*product));
    product->format = output.format;
    product->nvidia_generation = ph_device_of(node).nvidia_generation;
    product->rows = padded(output.height);
    product->columns = padded(output.width);
    product->depth = padded(operand(node, "a", "transpose_a").width);
    if (!ph_is_linked(node, "b"))
        return pack(node, "a", transpose_a, product->columns, product->rows);

    ph_resource *left = pack(node, "a", !transpose_a, product->rows, product->depth);
    ph_resource *right =
        pack(node, "b", ph_int(node, "transpose_b"), product->columns, product->depth);
    ph_resource *result = new_packed(node, "product", product->columns, product->rows);
    ph_call_library(node, &(ph_function_pass){"CLBlast", run_product, prepare_product,
                                              release_product, .reads = {left, right},
                                              .writes = {result}, .settings = product});
    return result;
}

static void plan(ph_node *node)
{
    const ph_shape output = ph_shape_of(node, "output");
    ph_define(node, "ELEMENT", element_of(output.format).type);
    ph_define(node, "REAL", element_of(output.format).real);
    if (output.format == PH_FORMAT_F64 || output.format == PH_FORMAT_C64)
        ph_define(node, "IS_DOUBLE", "1");
    ph_resource *product = plan_product(node, output);
    ph_launch(node, &(ph_kernel_pass){
                        .kernel = "combine",
                        .grid = {output.width, ph_pieces(output.height, TILE) * TILE_ROWS},
                        .group = {TILE, TILE_ROWS},
                        .bind = {{"product", product},
                                 {"columns", ph_constant_int(node, padded(output.width))}},
                    });
}

PH_MODULE(.infer = infer, .plan = plan)
