/* Building an executor, and handing one's state to the next. */
#include "runtime/executor.h"

#include "base/text.h"
#include "runtime/programs.h"

#include <stdlib.h>

static void allocate_tables(void *argument)
{
    struct executor *executor = argument;
    struct arena *arena = &executor->arena;
    const struct plan *plan = executor->plan;
    executor->buffers = NEW_ARRAY(arena, cl_mem, plan->buffers.count);
    executor->resources = NEW_ARRAY(arena, struct resource_state, plan->resources.count);
    executor->passes = NEW_ARRAY(arena, struct pass_state, plan->passes.count);
    executor->stage_runs = NEW_ARRAY(arena, bool, plan->stages.count);
    executor->frames_seen = NEW_ARRAY(arena, int32_t, plan->histories.count);
    EACH (pass, plan->passes) {
        struct pass_state *state = &executor->passes[pass->index];
        const size_t count = pass->function ? pass->operands.count : 0;
        state->arguments = NEW_ARRAY(arena, ph_argument, count);
        state->values = arena_allocate(arena, sizeof(*state->values) * count);
        EACH (operand, pass->operands)
            if (!executor->resources[operand->resource->index].first_use)
                executor->resources[operand->resource->index].first_use = pass;
    }
}

static ph_status fill_resource(struct executor *executor, const struct resource *resource)
{
    const struct device *device = executor->device;
    struct resource_state *state = &executor->resources[resource->index];
    const ph_shape *shape = &resource->shape;
    const struct planes planes = shape_planes(shape);
    state->placement = (struct placement){
        NULL, {shape->width, shape->height, (int)planes.at[0].stride, (int)planes.at[0].offset}};
    if (resource->has_host_copy)
        TRY(pinned_create(device, planes.bytes, &state->host_copy));
    if (!has_buffer(resource) || resource->slot < 0)
        return PH_OK;

    const int32_t counts[2] = {shape->height, shape->height};
    const void *contents = resource->table;
    size_t bytes = planes.bytes;
    if (shape->type == PH_TYPE_MATRIX && resource->storage != STORAGE_UNLINKED) {
        contents = counts;
        bytes = sizeof(counts);
    }
    if (!contents)
        return PH_OK;
    if (resource->has_host_copy)
        memcpy(state->host_copy.data, contents, bytes);
    return opencl_status(clEnqueueWriteBuffer(device->setup, executor->buffers[resource->slot],
                                              CL_TRUE, 0, bytes, contents, 0, NULL, NULL),
                         resource->name);
}

static ph_status create_memory(struct executor *executor)
{
    const struct device *device = executor->device;
    const struct plan *plan = executor->plan;
    TRY(device_allocate(device, plan->block_bytes, &executor->block));
    TRY(pinned_create(device, plan->block_bytes * (1 + RING), &executor->values));
    EACH (buffer, plan->buffers)
        TRY(device_allocate(device, buffer->bytes, &executor->buffers[buffer->index]));
    EACH (resource, plan->resources) {
        if (resource->storage == STORAGE_SETTING)
            executor_set(executor, resource, resource->numbers);
        if (!is_value(resource))
            TRY(fill_resource(executor, resource));
    }
    return PH_OK;
}

/* A stage's passes follow each other, and share one program. */
static ph_status create_kernels(struct executor *executor, const struct stage *stage)
{
    cl_program program = NULL;
    ph_status status = PH_OK;
    EACH (pass, stage->passes) {
        if (status == PH_OK && pass->program && !program)
            status = program_get(executor->device, pass->program->source, pass->where, &program);
        if (status == PH_OK && pass->program) {
            cl_int result = CL_SUCCESS;
            executor->passes[pass->index].kernel = clCreateKernel(program, pass->kernel, &result);
            status = opencl_status(result, pass->where);
        }
    }
    if (program)
        clReleaseProgram(program);
    return status;
}

static ph_status build(struct executor *executor)
{
    TRY(error_try(&executor->arena, allocate_tables, executor));
    EACH (stage, executor->plan->stages)
        TRY(create_kernels(executor, stage));
    TRY(create_memory(executor));
    EACH (pass, executor->plan->passes) {
        if (pass->kind == PASS_KERNEL)
            TRY(pass_bind(executor, pass, true));
        if (pass->function)
            TRY(pass_prepare_function(executor, pass));
    }
    return opencl_status(clFinish(executor->device->setup), "allocating device memory");
}

ph_status executor_create(const struct device *device, struct plan *plan, bool poisons,
                          struct executor **result)
{
    struct executor *executor = malloc(sizeof(*executor));
    if (!executor) {
        plan_destroy(plan);
        return error_out_of_memory();
    }
    *executor =
        (struct executor){.references = 1, .device = device, .plan = plan, .poisons = poisons};
    const ph_status status = build(executor);
    if (status == PH_OK)
        *result = executor;
    else
        executor_destroy(executor);
    return status;
}

void executor_destroy(struct executor *executor)
{
    const struct plan *plan = executor->plan;
    for (int i = 0; executor->passes && i < plan->passes.count; i++) {
        struct pass_state *state = &executor->passes[i];
        const ph_function_pass *function = plan->passes.items[i]->function;
        if (state->kernel)
            clReleaseKernel(state->kernel);
        if (state->instance && function->release)
            function->release(state->instance);
        for (int turn = 0; turn < RING; turn++) {
            release_event(&state->marks[turn][0]);
            release_event(&state->marks[turn][1]);
        }
    }
    for (int i = 0; executor->resources && i < plan->resources.count; i++) {
        release_memory(&executor->resources[i].placement.memory);
        pinned_destroy(executor->device, &executor->resources[i].host_copy);
    }
    for (int i = 0; executor->buffers && i < plan->buffers.count; i++)
        release_memory(&executor->buffers[i]);
    release_memory(&executor->block);
    pinned_destroy(executor->device, &executor->values);
    arena_free(&executor->arena);
    plan_destroy(executor->plan);
    free(executor);
}

static bool same_states(const struct history *a, const struct history *b)
{
    bool alike = same(a->name, b->name) && a->states.count == b->states.count;
    for (int i = 0; alike && i < a->states.count; i++) {
        const struct resource *first = a->states.items[i];
        const struct resource *second = b->states.items[i];
        alike = same(first->name, second->name) && shape_equal(&first->shape, &second->shape) &&
                first->has_host_copy == second->has_host_copy;
    }
    return alike;
}

void swap_states(struct executor *a, const struct resource *in_a, struct executor *b,
                 const struct resource *in_b)
{
    cl_mem memory = a->buffers[in_a->slot];
    a->buffers[in_a->slot] = b->buffers[in_b->slot];
    b->buffers[in_b->slot] = memory;
    const struct pinned copy = a->resources[in_a->index].host_copy;
    a->resources[in_a->index].host_copy = b->resources[in_b->index].host_copy;
    b->resources[in_b->index].host_copy = copy;
}

/* A port whose frames now come in another format has a new stream, even if nodes see the same. */
static stream_set restarted_streams(const struct plan *plan, const struct plan *old)
{
    stream_set restarted = 0;
    EACH (input, plan->network->ports) {
        const struct terminal *earlier = network_lookup(old->network, input->name, false);
        const struct resource *now = plan->ports[input->port];
        const struct resource *before =
            earlier && earlier->port >= 0 ? old->ports[earlier->port] : NULL;
        if (now && before && now->layout.format != before->layout.format)
            restarted |= now->streams;
    }
    return restarted;
}

void executor_inherit(struct executor *executor, struct executor *old)
{
    const stream_set restarted = restarted_streams(executor->plan, old->plan);
    for (int i = 0; i < executor->plan->histories.count; i++) {
        const struct history *history = executor->plan->histories.items[i];
        for (int j = 0; j < old->plan->histories.count; j++) {
            const struct history *earlier = old->plan->histories.items[j];
            if ((history->streams & restarted) || !same_states(history, earlier))
                continue;
            for (int k = 0; k < history->states.count; k++)
                swap_states(executor, history->states.items[k], old, earlier->states.items[k]);
            executor->frames_seen[i] = old->frames_seen[j];
        }
    }
}
