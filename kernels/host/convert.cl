/* The host's own pixel functions. Loading and storing does the rest of a conversion. */
#include "level.cl"

float4 ph_copy(float4 input)
{
    return input;
}

float ph_to_grey(float4 input)
{
    return luminance(input);
}

float4 ph_choose(float4 input, float4 result, bool apply)
{
    return apply ? result : input;
}
