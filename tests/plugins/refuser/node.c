#include <pinhole/node.h>

#include <stdatomic.h>

enum { UNLUCKY = 13 };

static atomic_int preparations;

static const char *prepare(const ph_call *call)
{
    preparations++;
    return *(const int32_t *)call->settings == UNLUCKY ? "that size is unlucky" : NULL;
}

static const char *run(const ph_call *call)
{
    const float number = *(const float *)call->reads[0].data;
    *(float *)call->writes[0].data = number;
    *(int32_t *)call->writes[1].data = preparations;
    if (*(const int32_t *)call->reads[1].data)
        return "it was told to give up";
    return number < 0 ? "the number is negative" : NULL;
}

static void plan(ph_node *node)
{
    int32_t *size = ph_allocate(node, sizeof(*size));
    *size = ph_int(node, "size");
    ph_call_cpu(
        node, &(ph_function_pass){"pass on", run, prepare,
                                  .reads = {ph_pin(node, "number"), ph_pin(node, "give_up")},
                                  .writes = {ph_pin(node, "output"), ph_pin(node, "preparations")},
                                  .settings = size});
}

PH_MODULE(.plan = plan)
