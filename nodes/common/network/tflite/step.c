#include "network/tflite/step.h"

struct tensor *tflite_optional_input(struct tflite_step *step, int index)
{
    if (index >= step->inputs.count || step->inputs.at[index] < 0)
        return NULL;
    return tflite_tensor_at(step->tensors, step->inputs.at[index]);
}

struct tensor *tflite_input(struct tflite_step *step, int index)
{
    struct tensor *input = tflite_optional_input(step, index);
    REQUIRE(step->builder, input, "input %d is missing", index);
    return input;
}

struct tensor *tflite_constant_input(struct tflite_step *step, int index, int64_t count)
{
    struct tensor *input = tflite_input(step, index);
    REQUIRE(step->builder, is_constant(input),
            "input %d must follow from constants and sizes alone", index);
    REQUIRE(step->builder, count < 0 || input->count == count,
            "input %d has %d numbers, and needs %d", index, (int)input->count, (int)count);
    return input;
}

void tflite_numbers_input(struct tflite_step *step, int index, int count, int *numbers)
{
    const struct tensor *input = tflite_constant_input(step, index, count);
    for (int i = 0; i < count; i++) {
        const int64_t number = constant_whole(input, i);
        REQUIRE(step->builder, number >= -MAX_ELEMENTS && number <= MAX_ELEMENTS,
                "input %d has a number beyond the limit of %d", index, MAX_ELEMENTS);
        numbers[i] = (int)number;
    }
}

int tflite_axis_input(struct tflite_step *step, int index, int rank)
{
    return build_axis(step->builder, constant_whole(tflite_constant_input(step, index, 1), 0),
                      rank);
}

void tflite_set_output(struct tflite_step *step, int index, struct tensor *tensor)
{
    struct tensor **made = &step->tensors->made[step->outputs.at[index]];
    REQUIRE(step->builder, !*made, "its output, tensor %d, already has a value",
            step->outputs.at[index]);
    *made = tensor;
}

struct tensor *tflite_activate(struct builder *builder, struct tensor *x, int activation)
{
    switch (activation) {
    case TFLITE_NO_ACTIVATION: return x;
    case TFLITE_RELU: return build_relu(builder, x);
    case TFLITE_RELU_WITHIN_1: return build_clip(builder, x, -1, 1);
    case TFLITE_RELU_6: return build_clip(builder, x, 0, 6);
    case TFLITE_TANH: return build_unary(builder, FUNCTION_TANH, x);
    default: build_refuse(builder, "activation %d is not supported", activation);
    }
}
