#include "compile/compiler.h"

#include "base/error.h"

#include <stdlib.h>

/* The first only works out shapes. */
static void (*const steps[])(struct compiler *) = {
    infer_shapes, trace_streams,  prune_nodes,      lower_nodes, link_passes,
    fuse_passes,  flatten_passes, insert_transfers, plan_memory, generate_programs,
};

static void compile(void *argument)
{
    struct compiler *compiler = argument;
    const struct network *network = compiler->network;
    struct plan *plan = compiler->plan;
    compiler->wires = NEW_ARRAY(compiler->arena, struct wire, network->terminals.count);
    compiler->nodes = NEW_ARRAY(compiler->arena, struct planned_node, network->nodes.count);
    plan->shapes = NEW_ARRAY(compiler->arena, ph_shape, network->terminals.count);
    plan->settings = NEW_ARRAY(compiler->arena, struct resource *, network->terminals.count);
    EACH (node, network->nodes)
        compiler->nodes[node->index] =
            (struct planned_node){{&module_host}, compiler, node, node->type, .phase = PHASE_INFER};

    const int count = compiler->request->shapes_only ? 1 : COUNT_OF(steps);
    for (int i = 0; i < count && !error_count(); i++)
        steps[i](compiler);
}

ph_status plan_create(const struct plan_request *request, struct plan **result)
{
    struct plan *plan = calloc(1, sizeof(*plan));
    if (!plan)
        return error_out_of_memory();
    plan->network = network_retain(request->network);
    struct compiler compiler = {&plan->arena, plan, request, .network = request->network};
    if (error_try(&plan->arena, compile, &compiler) != PH_OK) {
        plan_destroy(plan);
        return error_status();
    }
    *result = plan;
    return PH_OK;
}

void plan_destroy(struct plan *plan)
{
    if (!plan)
        return;
    arena_free(&plan->arena);
    network_release(plan->network);
    free(plan);
}

const struct outlet *plan_outlet(const struct plan *plan, const char *name)
{
    EACH (outlet, plan->outlets)
        if (same(outlet->name, name))
            return outlet;
    return NULL;
}

int plan_pass_count(const struct plan *plan)
{
    int count = 0;
    EACH (pass, plan->passes)
        count += pass->kind != PASS_DOWNLOAD && pass->kind != PASS_UPLOAD;
    return count;
}
