/* The host's own conversions. For an image, loading and storing does most of the work. */
#include "level.cl"
#include "types.cl"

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

/* Any list, word by word, behind the two indirect draws that pinhole.h describes. */
kernel void share_list(const Matrix list, Matrix shared)
{
    const int count = clamp(*list.count, 0, list.rows);
    if (get_global_id(0) == 0)
        vstore8((int8)(count, 1, 0, 0, 4, count, 0, 0), 0, shared.count);
    for (int i = get_global_id(0); i < count * (list.pitch / 4); i += get_global_size(0))
        ROW(uint, shared, 0)[i] = ROW(uint, list, 0)[i];
}
