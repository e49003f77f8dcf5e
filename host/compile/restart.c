#include "compile/restart.h"

#include "compile/build.h"

enum { MOST_ITEMS = 16384 };

static struct resource *number(struct compiler *compiler, int64_t value)
{
    return add_setting(compiler, "constant", PH_TYPE_INT, &(double){(double)value});
}

static void add_clearing(struct planned_node *node, struct stage *stage, struct resource *reset,
                         struct resource *state)
{
    struct compiler *compiler = node->compiler;
    const struct planes planes = shape_planes(&state->shape);
    const int64_t items = planes.bytes / (int64_t)sizeof(int32_t) + 2;
    struct resource *const operands[] = {
        reset,
        state,
        number(compiler, planes.at[0].offset),
        number(compiler, planes.bytes - planes.at[0].offset),
        number(compiler, state->shape.type == PH_TYPE_MATRIX ? state->shape.height : 0),
    };
    state->has_many_stages = true;
    add_host_kernel(compiler, stage,
                    source_find(compiler->network->registry->kernels.restart, "clear_state"),
                    node->node->name, operands, items < MOST_ITEMS ? (int)items : MOST_ITEMS);
}

static void move_last_stage(struct plan *plan, int place)
{
    struct stage **stages = plan->stages.items;
    struct stage *last = stages[plan->stages.count - 1];
    for (int i = plan->stages.count - 1; i >= place; i--) {
        stages[i] = i == place ? last : stages[i - 1];
        stages[i]->index = i;
    }
}

void add_restart(struct planned_node *node, struct resource *reset, int first_stage)
{
    struct compiler *compiler = node->compiler;
    struct history *history = node->history;
    struct stage *stage = add_host_stage(compiler);
    EACH (state, history->states)
        add_clearing(node, stage, reset, state);
    const char *name = arena_format(compiler->arena, "%s's last reset", node->node->name);
    struct resource *const operands[] = {
        reset,
        history->age,
        history->new_frame,
        add_state(compiler, history, name, ph_array(1, sizeof(int32_t))),
        node->age,
        node->new_frame,
    };
    add_host_kernel(compiler, stage,
                    source_find(compiler->network->registry->kernels.restart, "count_age"),
                    node->node->name, operands, 1);
    move_last_stage(compiler->plan, first_stage);
}
