#include "format.h"
#include "plan.h"

static void plan(ph_node *node)
{
    const ph_shape shape = ph_shape_of(node, "input");
    enum { ROW_ALIGNMENT = 16 };
    const int32_t pitch =
        ph_pieces(shape.width * pixel_bytes_of(shape.format), ROW_ALIGNMENT) * ROW_ALIGNMENT;
    const int32_t slots = ph_int(node, "max_delay") + 1;
    const int32_t most_slots = INT32_MAX / pitch / shape.height;
    if (slots > most_slots)
        ph_fail(
            node,
            "only %d such frames fit in 2 GiB; set \"max_delay\" below that, or shrink the image",
            most_slots);
    ph_state(node, "ring", ph_array(slots * shape.height, pitch));
    ph_previous(node, "last_slot", ph_state(node, "slot", ph_array(1, sizeof(int32_t))));
    launch_quads(node, (ph_kernel_pass){
                           .kernel = "store_and_recall",
                           .bind = {{"pitch", ph_constant_int(node, pitch)}},
                       });
}

PH_MODULE(.plan = plan)
