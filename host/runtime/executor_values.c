#include "runtime/executor_values.h"

void executor_set(struct executor *executor, const struct resource *setting, const double *numbers)
{
    uint8_t *stored = executor->values + setting->slot;
    union {
        float floats[PH_MAX_NUMBERS];
        int32_t whole;
    } packed;
    value_pack(setting->shape.type, numbers, &packed);
    if (memcmp(stored, &packed, value_bytes(setting->shape.type)) == 0)
        return;
    memcpy(stored, &packed, value_bytes(setting->shape.type));
    executor->resources[setting->index].has_changed = true;
}

void executor_send(struct executor *executor, const struct terminal *input)
{
    if (!executor)
        return;
    const struct plan *plan = executor->plan;
    const struct terminal *planned = map_get(&plan->network->inputs_by_name, input->name);
    if (!planned || plan->shapes[planned->index].type != terminal_type(input))
        return;
    if (plan->settings[planned->index])
        executor_set(executor, plan->settings[planned->index], input->value.numbers);
    for (const struct term *term = plan->calculation.readers[planned->index]; term;
         term = term->next)
        executor->terms[term->index] = input->value.numbers[term->component];
}

void executor_send_all(struct executor *executor, const struct network *network)
{
    EACH (terminal, network->terminals)
        if (!terminal->is_output && !terminal->link)
            executor_send(executor, terminal);
}

void executor_note_submitted(struct executor *executor)
{
    EACH (outlet, executor->plan->outlets) {
        const struct resource *read = outlet->readable;
        if (!read || read->storage != STORAGE_SETTING)
            continue;
        double *numbers = executor->submitted[outlet->index].numbers;
        value_unpack(read->shape.type, executor->values + read->slot, numbers);
        /* A float would not hold the time of a long show. */
        for (int i = 0; outlet->quantity && i < outlet->quantity->count; i++)
            if (outlet->quantity->at[i]->is_precise)
                numbers[i] = executor->terms[outlet->quantity->at[i]->index];
    }
}
