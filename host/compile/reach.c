#include "compile/reach.h"

#include "compile/node.h"

/* Whether a kernel takes the host's value of that name. */
static bool takes(const struct planned_node *node, const char *name)
{
    if (!node->type->source || node_terminal(node, name, false))
        return false;
    EACH (function, node->type->source->functions)
        if (function->body || function == node->type->entry)
            EACH (parameter, function->parameters)
                if (same(parameter->binds, name))
                    return true;
    return false;
}

/* Goes round until nothing changes, since a delayed input comes from further on. */
static void spread_streams(struct compiler *compiler)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (int i = 0; i < compiler->network->nodes.count; i++) {
            struct planned_node *node = &compiler->nodes[i];
            EACH (input, node->node->inputs)
                node->streams |= wire_of(compiler, terminal_origin(input))->streams;
            EACH (output, node->node->outputs) {
                changed |= wire_of(compiler, output)->streams != node->streams;
                wire_of(compiler, output)->streams = node->streams;
            }
        }
    }
}

void trace_streams(struct compiler *compiler)
{
    const int count = compiler->network->nodes.count;
    EACH (port, compiler->network->ports)
        if (wire_of(compiler, port)->is_linked && !wire_of(compiler, port)->stated)
            wire_of(compiler, port)->streams = PORT_STREAM(port->port);
    for (int i = 0; i < count; i++) {
        struct planned_node *node = &compiler->nodes[i];
        if (takes(node, "frame"))
            node->streams = CLOCK_STREAM;
        else if (node->follows_time || (takes(node, "time") && !node->ignores_time))
            node->streams = TIME_STREAM;
    }
    spread_streams(compiler);

    /* State that no frames reach would never advance, so it follows the clock. */
    for (int i = 0; i < count; i++)
        if (compiler->nodes[i].type->reset && !compiler->nodes[i].streams)
            compiler->nodes[i].streams = CLOCK_STREAM;
    spread_streams(compiler);
}

static void need(struct compiler *compiler, terminal_list *pending, struct terminal *origin)
{
    if (origin && origin->is_output && !wire_of(compiler, origin)->is_linked) {
        wire_of(compiler, origin)->is_linked = true;
        APPEND(compiler->arena, *pending, origin);
    }
}

void prune_nodes(struct compiler *compiler)
{
    terminal_list pending = {0};
    for (int i = 0; i < compiler->request->outlet_count; i++)
        need(compiler, &pending, outlet_origin(compiler, &compiler->request->outlets[i]));

    for (int i = 0; i < pending.count; i++) {
        const struct terminal *output = pending.items[i];
        struct planned_node *node = &compiler->nodes[output->node->index];
        if (node->is_bypassed && is_switched(node, output)) {
            need(compiler, &pending, terminal_origin(node_terminal(node, "input", false)));
        } else if (!node->is_live && !wire_of(compiler, output)->is_constant) {
            node->is_live = true;
            EACH (input, node->node->inputs)
                need(compiler, &pending, terminal_origin(input));
        }
    }
}
