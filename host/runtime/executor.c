#include "runtime/executor.h"

#include "compile/signature.h"
#include "runtime/blame.h"
#include "runtime/executor_arguments.h"
#include "runtime/executor_deferred.h"
#include "runtime/executor_memory.h"
#include "runtime/executor_pass.h"
#include "runtime/executor_state.h"
#include "runtime/executor_values.h"
#include "runtime/programs.h"

#include <stdlib.h>

struct creation {
    struct executor *executor;
    const struct executor *old;
    uint64_t flags;
};

static void add_pass_state(struct executor *executor, const struct pass *pass)
{
    struct pass_state *state = &executor->passes[pass->index];
    const size_t count = pass->function ? pass->operands.count : 0;
    state->vectors = pass->kind == PASS_KERNEL ? signature_vectors(pass) : 0;
    state->words = NEW_ARRAY(&executor->arena, cl_int, (size_t)state->vectors * WORDS_IN_A_VECTOR);
    state->arguments = NEW_ARRAY(&executor->arena, ph_argument, count);
    state->values = arena_allocate(&executor->arena, sizeof(*state->values) * count);
    EACH (operand, pass->operands)
        if (!executor->resources[operand->resource->index].first_use)
            executor->resources[operand->resource->index].first_use = pass;
}

static void fill_executor(void *argument)
{
    const struct creation *creation = argument;
    struct executor *executor = creation->executor;
    struct arena *arena = &executor->arena;
    const struct plan *plan = executor->plan;
    executor->resources = NEW_ARRAY(arena, struct resource_state, plan->resources.count);
    executor->passes = NEW_ARRAY(arena, struct pass_state, plan->passes.count);
    executor->histories = NEW_ARRAY(arena, struct history_state, plan->histories.count);
    executor->stage_runs = NEW_ARRAY(arena, bool, plan->stages.count);
    executor->values = arena_allocate(arena, plan->value_bytes);
    executor->submitted = NEW_ARRAY(arena, struct value, plan->outlets.count);
    executor->terms = NEW_ARRAY(arena, double, plan->calculation.sheet_size);
    EACH (term, plan->calculation.terms)
        executor->terms[term->index] = term->varies ? 0 : term->value;
    EACH (pass, plan->passes)
        add_pass_state(executor, pass);
    EACH (resource, plan->resources)
        if (resource->storage == STORAGE_SETTING)
            executor_set(executor, resource, resource->numbers);
    for (int i = 0; i < plan->histories.count; i++)
        executor->histories[i].ancestor = -1;

    EACH (pass, plan->passes)
        if (pass->kind == PASS_DEFERRED)
            deferral_create(executor, pass, creation->old);
    memory_measure(executor);
    if (creation->old)
        state_borrow(executor, creation->old);
    if (creation->old && !(creation->flags & PH_GRAPH_NO_REUSE))
        memory_borrow(executor, creation->old);
}

ph_status executor_create(const struct device *device, struct plan *plan, uint64_t flags,
                          const struct executor *old, struct executor **result)
{
    struct executor *executor = malloc(sizeof(*executor));
    if (!executor) {
        plan_release(plan);
        return error_out_of_memory();
    }
    *executor = (struct executor){
        .references = 1, .device = device, .plan = plan, .poisons = flags & PH_GRAPH_POISON};
    const ph_status status =
        error_try(&executor->arena, fill_executor, &(struct creation){executor, old, flags});
    if (status == PH_OK)
        *result = executor;
    else
        executor_destroy(executor);
    return status;
}

/* A stage's passes follow each other, and share one program. */
static ph_status create_kernels(struct executor *executor, const struct stage *stage)
{
    cl_program program = NULL;
    ph_status status = PH_OK;
    EACH (pass, stage->passes) {
        if (pass->program && !program)
            status = program_get(executor->device, pass->program->source, pass->where, &program);
        if (status == PH_OK && pass->program) {
            cl_int result = CL_SUCCESS;
            executor->passes[pass->index].kernel = clCreateKernel(program, pass->kernel, &result);
            status = opencl_status(result, pass->where);
        }
        if (status == PH_ERROR_BUILD && pass->program)
            blame_users_code(pass->program);
        error_locate(0, pass->owner, NULL);
        if (status != PH_OK)
            break;
    }
    if (program)
        clReleaseProgram(program);
    return status;
}

ph_status executor_build(struct executor *executor)
{
    EACH (stage, executor->plan->stages)
        TRY(create_kernels(executor, stage));
    TRY(memory_allocate(executor));
    EACH (pass, executor->plan->passes) {
        if (pass->kind == PASS_KERNEL)
            TRY(arguments_set(executor, pass));
        if (pass->function)
            TRY(pass_prepare_function(executor, pass));
        if (pass->kind == PASS_DEFERRED)
            TRY(deferral_allocate(executor->passes[pass->index].deferral));
    }
    return opencl_status(clFinish(executor->device->setup), "allocating device memory");
}

ph_status executor_build_aside(struct executor *executor)
{
    EACH (program, executor->plan->programs)
        program_rehearse(executor->device, program->source);
    return executor_build(executor);
}

static void release_pass(struct pass_state *state, const ph_function_pass *function)
{
    deferral_release(state->deferral);
    if (state->kernel)
        clReleaseKernel(state->kernel);
    if (state->instance && function->release)
        function->release(state->instance);
    for (int turn = 0; turn < RING; turn++) {
        release_event(&state->marks[turn][0]);
        release_event(&state->marks[turn][1]);
    }
}

void executor_destroy(struct executor *executor)
{
    if (!executor)
        return;
    for (int i = 0; executor->passes && i < executor->plan->passes.count; i++)
        release_pass(&executor->passes[i], executor->plan->passes.items[i]->function);
    memory_release(executor);
    arena_free(&executor->arena);
    plan_release(executor->plan);
    free(executor);
}
