/* A corner's direction and its 256 comparisons, from a patch in local memory. Blurring the patch
 * alone is far less work than blurring the pyramid. */

#define DIRECTION_REACH 15
#define BLUR_REACH 3
#define PATCH_REACH (PATTERN_REACH + 2 + BLUR_REACH)
#define PATCH_SIDE (2 * PATCH_REACH + 1)
#define BLURRED_SIDE (PATCH_SIDE - 2 * BLUR_REACH)

typedef struct {
    uchar levels[PATCH_SIDE * PATCH_SIDE];
    ushort rows[PATCH_SIDE * BLURRED_SIDE];
    ushort blurred[BLURRED_SIDE * BLURRED_SIDE];
    int contrasts[9];
    int moments[2];
    uchar nibbles[DESCRIBE_GROUP];
} Patch;

/* A bell curve with a sigma of 2, in 256ths. */
#define BLUR(at, step)                                                                             \
    (18 * ((at)[0] + (at)[6 * (step)]) + 34 * ((at)[step] + (at)[5 * (step)]) +                    \
     48 * ((at)[2 * (step)] + (at)[4 * (step)]) + 56 * (at)[3 * (step)])

/* Also sums the moments of the disc, which point to its centroid. */
void load_patch(local Patch *patch, Image image, int2 centre)
{
    if (get_local_id(0) < 2)
        patch->moments[get_local_id(0)] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    int2 moments = 0;
    FOR_ROW_SHARE (cell, PATCH_SIDE * PATCH_SIDE, DESCRIBE_GROUP) {
        const int2 offset = (int2)(cell % PATCH_SIDE, cell / PATCH_SIDE) - PATCH_REACH;
        const int2 at = clamp(centre + offset, (int2)(0), image_size(image) - 1);
        const int level = ROW(uchar, image, at.y)[at.x];
        patch->levels[cell] = level;
        if (offset.x * offset.x + offset.y * offset.y <= DIRECTION_REACH * (DIRECTION_REACH + 1))
            moments += offset * level;
    }
    atomic_add(patch->moments, moments.x);
    atomic_add(patch->moments + 1, moments.y);
    barrier(CLK_LOCAL_MEM_FENCE);
}

void blur_patch(local Patch *patch)
{
    FOR_ROW_SHARE (cell, PATCH_SIDE * BLURRED_SIDE, DESCRIBE_GROUP) {
        patch->rows[cell] = BLUR(patch->levels + cell + cell / BLURRED_SIDE * 2 * BLUR_REACH, 1);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_ROW_SHARE (cell, BLURRED_SIDE * BLURRED_SIDE, DESCRIBE_GROUP) {
        patch->blurred[cell] = BLUR(patch->rows + cell, BLURRED_SIDE) >> 8;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

/* Where within its pixel the corner lies: the centroid of the contrast around it. */
float2 corner_shift(local Patch *patch)
{
    const int item = get_local_id(0);
    if (item < 9) {
        const int cell = (PATCH_REACH + item / 3 - 1) * PATCH_SIDE + PATCH_REACH + item % 3 - 1;
        patch->contrasts[item] = max(arc_contrast(patch->levels + cell, PATCH_SIDE), 0);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    float3 sum = 0;
    UNROLL for (int i = 0; i < 9; i++)
    {
        sum += (float3)(i % 3 - 1, i / 3 - 1, 1) * (float)patch->contrasts[i];
    }
    return sum.xy / sum.z;
}

float patch_angle(local const Patch *patch)
{
    return atan2((float)patch->moments[1], (float)patch->moments[0]);
}

float sample_patch(local const Patch *patch, float2 point, float2 direction, float2 shift)
{
    const float2 at = point.x * direction + point.y * (float2)(-direction.y, direction.x) + shift +
                      BLURRED_SIDE / 2;
    const float2 share = at - floor(at);
    local const ushort *cell = patch->blurred + (int)at.y * BLURRED_SIDE + (int)at.x;
    return mix(mix((float)cell[0], (float)cell[1], share.x),
               mix((float)cell[BLURRED_SIDE], (float)cell[BLURRED_SIDE + 1], share.x), share.y);
}

/* Four comparisons for each work-item. `shift` is under a pixel. */
void compare_pairs(local Patch *patch, global const float4 *pattern, float angle, float2 shift)
{
    const float2 direction = (float2)(cos(angle), sin(angle));
    int bits = 0;
    UNROLL for (int bit = 0; bit < 4; bit++)
    {
        const float4 pair = pattern[4 * get_local_id(0) + bit];
        bits |= (sample_patch(patch, pair.xy, direction, shift) <
                 sample_patch(patch, pair.zw, direction, shift))
                << bit;
    }
    patch->nibbles[get_local_id(0)] = bits;
    barrier(CLK_LOCAL_MEM_FENCE);
}
