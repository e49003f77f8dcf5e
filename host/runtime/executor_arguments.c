#include "runtime/executor_arguments.h"

#include "compile/signature.h"
#include "runtime/executor_memory.h"
#include "runtime/progress.h"

static bool varies(const struct resource *resource)
{
    return resource->storage == STORAGE_PORT || resource->storage == STORAGE_TARGET ||
           resource->storage == STORAGE_STATE || resource->storage == STORAGE_SETTING;
}

/* Where the next operand goes. */
struct cursor {
    int word;
    cl_uint memory;
};

static void put_words(struct pass_state *state, int first, const void *words, int count)
{
    state->has_new_words |= memcmp(state->words + first, words, count * sizeof(cl_int)) != 0;
    memcpy(state->words + first, words, count * sizeof(cl_int));
}

static cl_int put_operand(const struct executor *executor, struct pass_state *state,
                          const struct resource *resource, struct cursor at)
{
    if (is_value(resource)) {
        const void *setting = executor->values + resource->slot;
        put_words(state, at.word, resource->storage == STORAGE_SETTING ? setting : &resource->slot,
                  operand_words(resource));
        return CL_SUCCESS;
    }
    const struct placement placement = executor_placement(executor, resource);
    put_words(state, at.word, &placement.layout, 4);
    put_words(state, at.word + 4, &placement.yuv, operand_words(resource) - 4);
    return operand_has_memory(resource)
               ? clSetKernelArg(state->kernel, at.memory, sizeof(cl_mem), &placement.memory)
               : CL_SUCCESS;
}

/* Puts those that vary, or the others. `next` gets the index of the argument after them all. */
static ph_status put_operands(struct executor *executor, const struct pass *pass, bool varying,
                              cl_uint *next)
{
    struct pass_state *state = &executor->passes[pass->index];
    struct cursor at = {0, state->first_memory};
    EACH (operand, pass->operands) {
        if (varies(operand->resource) == varying)
            TRY_CL(put_operand(executor, state, operand->resource, at), pass->where);
        at.word += operand_words(operand->resource);
        at.memory += operand_has_memory(operand->resource);
    }
    *next = at.memory;
    return PH_OK;
}

ph_status arguments_set(struct executor *executor, const struct pass *pass)
{
    struct pass_state *state = &executor->passes[pass->index];
    cl_uint next = 0;
    state->has_new_words = true;
    state->first_memory = state->vectors;
    if (signature_has_block(pass))
        TRY_CL(clSetKernelArg(state->kernel, state->first_memory++, sizeof(cl_mem),
                              (cl_mem[]){executor_block(executor)}),
               pass->where);
    TRY(put_operands(executor, pass, false, &next));
    if (executor->device->progress)
        TRY_CL(progress_bind_none(state->kernel, next), pass->where);
    return PH_OK;
}

ph_status arguments_update(struct executor *executor, const struct pass *pass)
{
    struct pass_state *state = &executor->passes[pass->index];
    struct progress *progress = executor->device->progress;
    cl_uint next = 0;
    TRY(put_operands(executor, pass, true, &next));
    for (int i = 0; state->has_new_words && i < state->vectors; i++)
        TRY_CL(clSetKernelArg(state->kernel, i, sizeof(cl_int16),
                              state->words + (ptrdiff_t)i * WORDS_IN_A_VECTOR),
               pass->where);
    state->has_new_words = false;
    if (progress)
        TRY_CL(progress_bind(progress, state->kernel, next, &state->reports), pass->where);
    return PH_OK;
}
