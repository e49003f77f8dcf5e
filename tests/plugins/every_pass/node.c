#include <CL/cl.h>
#include <pinhole/node.h>

static const char *copy_row(const ph_call *call)
{
    const ph_argument *from = &call->reads[0];
    const ph_argument *to = &call->writes[0];
    if (*(const float *)call->reads[1].data < 0)
        return "the library refuses a negative step";
    return clEnqueueCopyBuffer(call->cl_queue, from->memory, to->memory, from->offset, to->offset,
                               from->stride, 0, NULL, NULL)
               ? "the copy failed"
               : NULL;
}

static const char *add_up(const ph_call *call)
{
    float *total = call->writes[0].data;
    int32_t *seen = call->writes[2].data;
    *total = 0;
    for (int x = 0; x < call->reads[0].shape.width; x++)
        *total += ((const float *)call->reads[0].data)[x];
    *(int32_t *)call->writes[1].data = ++*seen;
    return NULL;
}

static void infer(ph_node *node)
{
    if (ph_shape_of(node, "values").height > 1)
        ph_fail(node, "it takes one row, not %d", ph_shape_of(node, "values").height);
    ph_set_constant(node, "columns", &(double){ph_shape_of(node, "values").width});
}

static void plan(ph_node *node)
{
    ph_resource *sums = ph_pin(node, "sums");
    ph_resource *seen = ph_state(node, "seen", ph_array(1, sizeof(int32_t)));
    ph_table(node, "weights", (float[]){1, 10}, 2 * sizeof(float));
    ph_call_library(node,
                    &(ph_function_pass){"copy", copy_row,
                                        .reads = {ph_pin(node, "values"), ph_pin(node, "step")},
                                        .writes = {sums}});
    ph_launch(node, &(ph_kernel_pass){"add_step",
                                      {ph_shape_of(node, "sums").width},
                                      .repeat = ph_int(node, "times")});
    ph_next_stage(node);
    ph_call_cpu(
        node, &(ph_function_pass){"add up", add_up, .reads = {sums, seen},
                                  .writes = {ph_pin(node, "total"), ph_pin(node, "frames"), seen}});
}

PH_MODULE(.infer = infer, .plan = plan)
