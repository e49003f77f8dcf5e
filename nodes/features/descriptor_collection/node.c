#include "features/descriptors.h"

/* The first is a collection itself. */
static const char *const pins[] = {"collection", "input",  "input2", "input3", "input4",
                                   "input5",     "input6", "input7", "input8"};
enum { PINS = sizeof(pins) / sizeof(*pins) };

static ph_shape collection_shape(ph_node *node)
{
    ph_shape model = ph_matrix(PH_FORMAT_U8, 1, 1);
    int64_t rows = 0;
    for (int i = 0; i < PINS; i++) {
        if (!ph_is_linked(node, pins[i]))
            continue;
        const ph_shape set = ph_shape_of(node, pins[i]);
        if (rows == 0)
            model = ph_matrix(set.format, set.width - (i == 0 ? origin_columns(set) : 0), 1);
        if (model.width < 1)
            ph_fail(node, "\"collection\" must come from another DescriptorCollection");
        check_descriptors(node, pins[i], model, i == 0);
        rows += set.height;
    }
    rows = rows < 1 ? 1 : rows < INT32_MAX ? rows : INT32_MAX;
    return ph_matrix(model.format, model.width + origin_columns(model), (int32_t)rows);
}

static void infer(ph_node *node)
{
    ph_set_shape(node, "output", collection_shape(node));
}

static void plan(ph_node *node)
{
    const ph_shape shape = collection_shape(node);
    const int32_t bytes = shape.width * element_bytes(shape) * shape.height;
    ph_launch(node, &(ph_kernel_pass){.kernel = "collect", .grid = {bytes}});
}

PH_MODULE(.infer = infer, .plan = plan)
