#include "network/lower/weights.h"

#include <math.h>
#include <string.h>

enum { MAX_TABLE_FLOATS = INT32_MAX / 4 };

/* As add_tap() in convolve.cl has it. */
static int first_input(const struct step *step, int output)
{
    const int *sizes = step->operation->inputs.items[1]->sizes.at;
    return (output & ~3) / (sizes[0] / step->window.groups) * sizes[1] & ~3;
}

int weights_span(const struct step *step)
{
    if (step->layer == LAYER_DEPTHWISE)
        return 1;
    if (step->layer == LAYER_FIRST)
        return 4;
    const int *sizes = step->operation->inputs.items[1]->sizes.at;
    int span = 0;
    for (int output = 0; output < sizes[0]; output++) {
        const int end = (output / (sizes[0] / step->window.groups) + 1) * sizes[1];
        if (end - first_input(step, output) > span)
            span = end - first_input(step, output);
    }
    return ph_pieces(span, 4) * 4;
}

struct buffer *pack_weights(struct arena *arena, const struct step *step)
{
    const struct tensor *weights = step->operation->inputs.items[1];
    const int outputs = weights->sizes.at[0], inputs = weights->sizes.at[1];
    const int64_t taps = weights->count / outputs / inputs, span = weights_span(step);
    const int row = ph_pieces(outputs, 4) * 4;
    const int64_t count = (1 + taps * span) * row;
    if (count > MAX_TABLE_FLOATS)
        arena_give_up(arena);
    float *packed = NEW_ARRAY(arena, float, count);
    const float *next = weights->floats;
    for (int output = 0; output < outputs; output++) {
        const int group = output / (outputs / step->window.groups);
        const int first =
            step->layer == LAYER_DEPTHWISE ? 0 : group * inputs - first_input(step, output);
        packed[output] = step->biases[output];
        for (int input = first; input < first + inputs; input++)
            for (int64_t tap = 0; tap < taps; tap++)
                packed[(1 + tap * span + input) * row + output] = *next++ * step->gains[output];
    }
    return NEW(arena, struct buffer, BUFFER_TABLE, (int)count, .data = packed);
}

int resize_reach(const struct sampling *sampling)
{
    return sampling->filter == SAMPLING_NEAREST ? 1 : sampling->filter == SAMPLING_LINEAR ? 2 : 4;
}

/* Keys, "Cubic convolution interpolation for digital image processing", 1981. */
static double weight_at(const struct sampling *sampling, double distance)
{
    const double a = sampling->cubic_sharpness;
    if (sampling->filter != SAMPLING_CUBIC)
        return sampling->filter == SAMPLING_NEAREST ? 1 : 1 - distance;
    return distance <= 1 ? ((a + 2) * distance - (a + 3)) * distance * distance + 1
                         : a * (distance - 1) * (distance - 2) * (distance - 2);
}

struct buffer *pack_resize(struct arena *arena, const struct step *step)
{
    const struct sampling *sampling = &step->operation->sampling;
    const struct axis *outputs = &step->layout.axes[2];
    const int reach = resize_reach(sampling);
    const int64_t count = (int64_t)(outputs[0].size + outputs[1].size) * (1 + reach);
    if (count > MAX_TABLE_FLOATS)
        arena_give_up(arena);
    float *table = NEW_ARRAY(arena, float, count), *next = table;
    for (int side = 0; side < 2; side++) {
        const double end = step->inputs[0].axes[2 + side].size;
        for (int i = 0; i < outputs[side].size; i++) {
            const double position =
                fmin(fmax(i * sampling->scale[side] + sampling->shift[side], -2), end + 1);
            const int first = (int)floor(position) - (reach - 1) / 2;
            memcpy(next++, &first, sizeof(first));
            for (int tap = 0; tap < reach; tap++)
                *next++ = (float)weight_at(sampling, fabs(first + tap - position));
        }
    }
    return NEW(arena, struct buffer, BUFFER_TABLE, (int)count, .data = table);
}
