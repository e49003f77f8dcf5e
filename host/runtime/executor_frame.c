/* One frame: advancing state, choosing the stages that have to run, and queueing them. */
#include "runtime/executor.h"

#include <string.h>

void executor_set(struct executor *executor, const struct resource *setting, const double *numbers)
{
    const size_t from = setting->slot;
    const size_t to = from + value_bytes(setting->shape.type);
    union {
        float floats[PH_MAX_NUMBERS];
        int32_t whole;
    } packed;
    value_pack(setting->shape.type, numbers, &packed);
    if (memcmp(executor->values.data + from, &packed, to - from) == 0)
        return;
    memcpy(executor->values.data + from, &packed, to - from);
    executor->resources[setting->index].has_changed = true;
    executor->resources[setting->index].revision = ++executor->revision;
    if (!setting->is_read_outside)
        return;
    if (!executor->dirty_to || from < executor->dirty_from)
        executor->dirty_from = from;
    if (to > executor->dirty_to)
        executor->dirty_to = to;
}

ph_status executor_place(struct executor *executor, const struct resource *resource,
                         const struct placement *placement, bool is_new)
{
    struct resource_state *state = &executor->resources[resource->index];
    if (state->placement.memory != placement->memory) {
        TRY_CL(clRetainMemObject(placement->memory), resource->name);
        release_memory(&state->placement.memory);
    }
    state->placement = *placement;
    state->has_changed |= is_new;
    return PH_OK;
}

struct placement executor_placement(const struct executor *executor,
                                    const struct resource *resource)
{
    struct placement placement = executor->resources[resource->index].placement;
    if (has_buffer(resource))
        placement.memory = executor->buffers[resource->slot];
    return placement;
}

/* `new_frame` turning false is no reason to run again. */
static void set_quietly(struct executor *executor, const struct resource *setting, double number)
{
    executor_set(executor, setting, &number);
    executor->resources[setting->index].has_changed = false;
}

static ph_status forget(struct executor *executor, const struct history *history)
{
    EACH (state, history->states) {
        const struct pinned *copy = &executor->resources[state->index].host_copy;
        const size_t kept = state->shape.type == PH_TYPE_MATRIX ? HEADER_BYTES : 0;
        TRY_CL(resource_fill(executor, state, 0, NULL), state->name);
        if (copy->data) {
            TRY_CL(clFinish(executor->device->queue), state->name);
            memset(copy->data + kept, 0, copy->bytes - kept);
        }
    }
    return PH_OK;
}

static ph_status advance(struct executor *executor, int index, stream_set fresh)
{
    const struct history *history = executor->plan->histories.items[index];
    int32_t *seen = &executor->frames_seen[index];
    if (*(const int32_t *)(executor->values.data + history->reset->slot) && *seen) {
        TRY(forget(executor, history));
        *seen = 0;
    }
    const bool is_new = !*seen || (history->streams & fresh);
    /* After a year of frames the age wraps, but not to 0, which means a first frame. */
    if (is_new)
        *seen = *seen < INT32_MAX ? *seen + 1 : INT32_MAX / 2 + 1;
    set_quietly(executor, history->age, *seen - 1);
    set_quietly(executor, history->new_frame, is_new);
    if (!is_new)
        return PH_OK;

    executor->resources[history->age->index].has_changed = true;
    executor->resources[history->new_frame->index].has_changed = true;
    EACH (state, history->states) {
        executor->resources[state->index].has_changed = true;
        if (state->previous)
            swap_states(executor, state, executor, state->previous);
    }
    return PH_OK;
}

static bool is_touched(const struct executor *executor, const struct stage *stage)
{
    EACH (pass, stage->passes)
        EACH (operand, pass->operands)
            if (executor->resources[operand->resource->index].has_changed)
                return true;
    return !executor->has_run;
}

/* Changes spread forward. Then, backward, a stage that is to run needs its inputs made again if
 * their buffers have been lent to others since. */
static void choose_stages(struct executor *executor)
{
    const struct plan *plan = executor->plan;
    EACH (stage, plan->stages) {
        executor->stage_runs[stage->index] = is_touched(executor, stage);
        EACH (pass, stage->passes)
            EACH (operand, pass->operands)
                if (operand->writes && executor->stage_runs[stage->index])
                    executor->resources[operand->resource->index].has_changed = true;
    }
    for (int i = plan->passes.count - 1; i >= 0; i--) {
        const struct pass *pass = plan->passes.items[i];
        EACH (operand, pass->operands)
            if (executor->stage_runs[pass->stage->index] && operand->resource->is_recycled)
                executor->stage_runs[operand->resource->writer->stage->index] = true;
    }
}

static ph_status upload_settings(struct executor *executor, int turn)
{
    const size_t from = executor->dirty_from;
    const size_t bytes = executor->dirty_to - from;
    if (!executor->dirty_to)
        return PH_OK;
    uint8_t *snapshot = executor->values.data + executor->plan->block_bytes * (1 + turn) + from;
    memcpy(snapshot, executor->values.data + from, bytes);
    TRY_CL(clEnqueueWriteBuffer(executor->device->queue, executor->block, CL_FALSE, from, bytes,
                                snapshot, 0, NULL, NULL),
           "sending values");
    executor->dirty_from = executor->dirty_to = 0;
    return PH_OK;
}

static ph_status poison(const struct executor *executor, const struct pass *pass)
{
    EACH (operand, pass->operands) {
        const struct resource *resource = operand->resource;
        if (resource->storage == STORAGE_TEMPORARY &&
            executor->resources[resource->index].first_use == pass)
            TRY_CL(resource_fill(executor, resource, 0xFF, NULL), pass->where);
    }
    return PH_OK;
}

static bool is_needed(const struct executor *executor, const struct pass *pass)
{
    double numbers[PH_MAX_NUMBERS];
    if (!pass->needed_if)
        return true;
    value_unpack(pass->needed_if->shape.type, executor->values.data + pass->needed_if->slot,
                 numbers);
    return numbers[0] > pass->needed_above;
}

ph_status executor_run(struct executor *executor, uint64_t frame, stream_set fresh,
                       ph_graph_stats *stats)
{
    const struct plan *plan = executor->plan;
    const int turn = (int)(frame % RING);
    if (plan->clock)
        executor_set(executor, plan->clock, &(double){(double)(frame & INT32_MAX)});
    for (int i = 0; i < plan->histories.count; i++)
        TRY(advance(executor, i, fresh | CLOCK_STREAM));
    TRY(upload_settings(executor, turn));

    choose_stages(executor);
    EACH (pass, plan->passes) {
        if (!executor->stage_runs[pass->stage->index])
            continue;
        if (executor->poisons)
            TRY(poison(executor, pass));
        if (!is_needed(executor, pass))
            continue;
        TRY(pass_run(executor, pass, turn));
        ++*(pass->kind == PASS_UPLOAD     ? &stats->uploads
            : pass->kind == PASS_DOWNLOAD ? &stats->downloads
                                          : &stats->passes_run);
    }
    executor->has_run = true;
    for (int i = 0; i < plan->resources.count; i++)
        executor->resources[i].has_changed = false;
    return PH_OK;
}

static uint64_t time_of(cl_event event, cl_profiling_info moment)
{
    cl_ulong time = 0;
    clGetEventProfilingInfo(event, moment, sizeof(time), &time, NULL);
    return time;
}

void executor_report_times(struct executor *executor, uint64_t frame,
                           void (*report)(void *, const ph_pass_time *), void *user)
{
    EACH (pass, executor->plan->passes) {
        cl_event *marks = executor->passes[pass->index].marks[frame % RING];
        if (marks[0] && report)
            report(user, &(ph_pass_time){
                             .frame = frame,
                             .start = time_of(marks[0], marks[1] ? CL_PROFILING_COMMAND_END
                                                                 : CL_PROFILING_COMMAND_START),
                             .end = time_of(marks[marks[1] != NULL], CL_PROFILING_COMMAND_END),
                             .node = pass->nodes,
                             .name = pass->name,
                         });
        release_event(&marks[0]);
        release_event(&marks[1]);
    }
}
