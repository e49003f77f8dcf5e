#include "runtime/executor_pass.h"

#include "runtime/executor_arguments.h"
#include "runtime/executor_memory.h"

#include <math.h>

static uint8_t *host_memory(const struct executor *executor, const struct resource *resource)
{
    return is_value(resource) ? executor->values + resource->slot
                              : executor_host_copy(executor, resource);
}

static cl_int transfer(const struct executor *executor, const struct pass *pass, cl_event *event)
{
    const struct resource *resource = pass->operands.items[0]->resource;
    uint8_t *data = host_memory(executor, resource);
    return pass->kind == PASS_UPLOAD ? resource_upload(executor, resource, data, event)
                                     : resource_download(executor, resource, data, true, event);
}

/* As a kernel would see it: of the pin's type, and within its range. */
static void convert_value(const struct argument *operand, const void *stored, ph_argument *argument)
{
    const struct pin *pin = operand->pin;
    struct value value = {0};
    value_unpack(argument->shape.type, stored, value.numbers);
    if (pin) {
        value = value_convert(&value, argument->shape.type, pin->type);
        argument->shape.type = pin->type;
        for (int i = 0; i < PH_MAX_NUMBERS; i++)
            value.numbers[i] = fmin(fmax(value.numbers[i], pin->min), pin->max);
    }
    value_pack(argument->shape.type, value.numbers, argument->data);
}

ph_argument host_argument(const struct argument *operand, uint8_t *data, float *room)
{
    const ph_shape *shape = &operand->resource->shape;
    ph_argument argument = {*shape, .data = data};
    if (!is_value(operand->resource)) {
        const struct plane plane = shape_planes(shape).at[0];
        argument.data = data + plane.offset;
        argument.count = shape_has_header(shape) ? (int32_t *)data : NULL;
        argument.stride = plane.stride;
    } else if (!operand->writes) {
        argument.data = room;
        convert_value(operand, data, &argument);
    }
    return argument;
}

static void describe_operand(struct executor *executor, const struct pass *pass, int index)
{
    const struct argument *operand = pass->operands.items[index];
    const struct resource *resource = operand->resource;
    struct pass_state *state = &executor->passes[pass->index];
    ph_argument *argument = &state->arguments[index];
    *argument = (ph_argument){.shape = resource->shape};
    if (pass->kind == PASS_CPU || (is_value(resource) && !operand->writes)) {
        *argument = host_argument(operand, host_memory(executor, resource), state->values[index]);
    } else if (is_value(resource)) {
        argument->memory = executor_block(executor);
        argument->offset = resource->slot;
    } else {
        const struct placement at = executor_placement(executor, resource);
        argument->memory = at.memory;
        argument->offset = at.layout.offset_or_y;
        argument->stride = at.layout.pitch_or_x;
    }
}

ph_status pass_status(const struct pass *pass, const char *problem)
{
    if (!problem)
        return PH_OK;
    INVALID("%s: %s", pass->where, problem);
    error_locate(error_count() - 1, pass->owner, NULL);
    return PH_ERROR_INVALID;
}

static ph_status call(struct executor *executor, const struct pass *pass,
                      const char *(*function)(const ph_call *), cl_command_queue queue)
{
    struct pass_state *state = &executor->passes[pass->index];
    int reads = 0;
    for (int i = 0; i < pass->operands.count; i++) {
        describe_operand(executor, pass, i);
        reads += !pass->operands.items[i]->writes;
    }
    const char *problem = function(&(ph_call){
        .reads = state->arguments,
        .writes = state->arguments + reads,
        .settings = pass->function->settings,
        .instance = &state->instance,
        .cl_context = executor->device->context,
        .cl_device = executor->device->id,
        .cl_queue = queue,
    });
    return pass_status(pass, problem);
}

ph_status pass_prepare_function(struct executor *executor, const struct pass *pass)
{
    if (!pass->function->prepare)
        return PH_OK;
    return call(executor, pass, pass->function->prepare, executor->device->setup);
}

static ph_status run_function(struct executor *executor, const struct pass *pass, int turn)
{
    cl_event *marks = executor->passes[pass->index].marks[turn];
    cl_command_queue queue = executor->device->queue;
    if (executor->is_timed)
        TRY_CL(clEnqueueMarkerWithWaitList(queue, 0, NULL, &marks[0]), pass->where);
    /* The last frame's upload may still be reading what this one is about to write. */
    if (pass->kind == PASS_CPU)
        TRY_CL(clFinish(queue), pass->where);
    TRY(call(executor, pass, pass->function->run, queue));
    if (executor->is_timed)
        TRY_CL(clEnqueueMarkerWithWaitList(queue, 0, NULL, &marks[1]), pass->where);
    return PH_OK;
}

ph_status pass_run(struct executor *executor, const struct pass *pass, int turn)
{
    struct pass_state *state = &executor->passes[pass->index];
    cl_event *marks = executor->is_timed ? &state->marks[turn][0] : NULL;
    /* Left over if this turn's last frame failed half way. */
    release_event(&state->marks[turn][0]);
    release_event(&state->marks[turn][1]);
    switch (pass->kind) {
    case PASS_KERNEL:
        TRY(arguments_update(executor, pass));
        return opencl_status(clEnqueueNDRangeKernel(executor->device->queue, state->kernel, 3, NULL,
                                                    pass->grid, pass->group, 0, NULL, marks),
                             pass->where);
    case PASS_CLEAR:
        return opencl_status(resource_fill(executor, pass->operands.items[0]->resource, 0, marks),
                             pass->where);
    case PASS_DOWNLOAD:
    case PASS_UPLOAD: return opencl_status(transfer(executor, pass, marks), pass->where);
    default: return run_function(executor, pass, turn);
    }
}
