/* Zach, Pock and Bischof, "A duality based approach for realtime TV-L1 optical flow", 2007, with
 * the five-point slopes, blended slopes and median of Wedel et al., "An improved algorithm for
 * TV-L1 optical flow", 2009. Brightness is in levels of 0..255, as the papers' parameters assume.
 */
#include "pyramid.cl"
#include "reduce.cl"
#include "relax.cl"
#include "sample.cl"

/* Brighter than any picture, and far from overflowing when its slope is squared. */
#define BRIGHTEST 1e12f

/* NaN and infinity would spread through the pyramid and the solver, so they count as black. */
float4 usable_greys(Quad pixels)
{
    const float4 greys = greys_of(pixels);
    return fabs(greys) < BRIGHTEST ? greys : 0;
}

kernel void take_frames(Source input, Source input2, Image earlier, Image later)
{
    const int x = get_global_id(0) * 4;
    const int y = get_global_id(1);
    if (!is_inside(earlier, x, y))
        return;
    ROW(float4, earlier, y)[x / 4] = usable_greys(fetch_quad(input, x, y));
    ROW(float4, later, y)[x / 4] = usable_greys(fetch_quad(input2, x, y));
}

float2 both_at(Image earlier, Image later, int x, int y)
{
    return (float2)(read_clamped(earlier, x, y).x, read_clamped(later, x, y).x);
}

/* Whether the exposure has changed, from 0 to 1. Motion makes as many pixels brighter as darker,
 * and exposure moves them all one way. `old_flow` is the best guess so far, in pixels of `scale`.
 */
kernel void sense_exposure(const Image earlier, const Image later, const Image old_flow,
                           float scale, global float *exposure)
{
    local float room[SENSING_SIDE * SENSING_SIDE];
    const float2 spacing = convert_float2(image_size(earlier) - 1) / (2 * SENSING_SIDE - 1);
    float votes = 0;
    UNROLL_ON_GPU for (int i = 0; i < 4; i++)
    {
        const float2 from =
            spacing * (float2)(2 * get_local_id(0) + i % 2, 2 * get_local_id(1) + i / 2);
        const float2 to = from + scale * sample_linear(old_flow, from / scale, BORDER_REPLICATE).xy;
        const float change = sample_linear(later, to, BORDER_REPLICATE).x -
                             sample_linear(earlier, from, BORDER_REPLICATE).x;
        votes += clamp(255 * change, -1.0f, 1.0f) / 4;
    }
    const float majority = group_sum_float(votes, room) / (SENSING_SIDE * SENSING_SIDE);
    if (place_in_group() == 0)
        *exposure = smoothstep(0.15f, 0.3f, fabs(majority));
}

/* Softens noise a little, and takes away part of the local mean, which changes with the light, or
 * all of it if the exposure has changed. The rest is scaled up, so that `lambda` keeps about the
 * same effect. */
kernel void bring_out_texture(const Image earlier, const Image later, Image textures,
                              float lighting, global const float *exposure)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (!is_inside(textures, x, y))
        return;
    lighting = mix(lighting, 1.0f, *exposure);
    const float2 beside = both_at(earlier, later, x - 1, y) + both_at(earlier, later, x + 1, y) +
                          both_at(earlier, later, x, y - 1) + both_at(earlier, later, x, y + 1);
    const float2 soft = 0.68f * both_at(earlier, later, x, y) + 0.08f * beside;
    float2 mean = 0;
    UNROLL for (int i = 0; i < 9; i++) mean +=
        both_at(earlier, later, x + i % 3 * 2 - 2, y + i / 3 * 2 - 2) * (1.0f / 9);
    ROW(float2, textures, y)[x] = (soft - lighting * mean) * (255 * (1 + lighting));
}

float2 slopes_along(Image textures, int x, int y, int right, int down)
{
    const float4 near =
        read_clamped(textures, x + right, y + down) - read_clamped(textures, x - right, y - down);
    const float4 far = read_clamped(textures, x + 2 * right, y + 2 * down) -
                       read_clamped(textures, x - 2 * right, y - 2 * down);
    return (8 * near - far).xy * (1.0f / 12);
}

/* A frame's "slopes" are those in x and y, and then its brightness. */
kernel void start_level(const Image textures, const Image old_flow, const Image old_dual,
                        float scale, Image earlier_slopes, Image later_slopes, Image flow,
                        Image dual)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (!is_inside(flow, x, y))
        return;
    const float2 across = slopes_along(textures, x, y, 1, 0);
    const float2 down = slopes_along(textures, x, y, 0, 1);
    const float2 brightness = ROW(float2, textures, y)[x];
    ROW(float4, earlier_slopes, y)[x] = (float4)(across.x, down.x, brightness.x, 0);
    ROW(float4, later_slopes, y)[x] = (float4)(across.y, down.y, brightness.y, 0);
    const float2 position = (float2)(x, y) / scale;
    const float2 guess = scale * sample_linear(old_flow, position, BORDER_REPLICATE).xy;
    /* One frame with a NaN in it must not spoil all that start from it. */
    ROW(float2, flow, y)[x] = isfinite(guess) ? guess : 0;
    ROW(float4, dual, y)[x] = sample_linear(old_dual, position, BORDER_REPLICATE);
}

float2 median_of_five(const float2 values[5])
{
    const float2 low = fmax(fmin(values[0], values[1]), fmin(values[2], values[3]));
    const float2 high = fmin(fmax(values[0], values[1]), fmax(values[2], values[3]));
    return fmax(fmin(low, high), fmin(fmax(low, high), values[4]));
}

/* The median of five rows' medians drops outliers as a 5 x 5 median does, at a third of its cost.
 */
float2 median_around(Image flow, int x, int y)
{
    float2 rows[5], row[5];
    UNROLL for (int j = 0; j < 5; j++)
    {
        global const float2 *pixels = ROW(float2, flow, clamp(y + j - 2, 0, flow.height - 1));
        UNROLL for (int i = 0; i < 5; i++) row[i] = pixels[clamp(x + i - 2, 0, flow.width - 1)];
        rows[j] = median_of_five(row);
    }
    return median_of_five(rows);
}

/* Near the present flow, the frames differ by dot(terms.xy, flow) + terms.z. A pixel that leaves
 * the picture has nothing to match, and follows its neighbours. */
kernel void linearize(const Image earlier_slopes, const Image later_slopes, const Image old_flow,
                      Image flow, Image terms)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (!is_inside(flow, x, y))
        return;
    const float2 motion = median_around(old_flow, x, y);
    const float2 target = (float2)(x, y) + motion;
    const float4 from = ROW(float4, earlier_slopes, y)[x];
    const float4 to = sample_cubic(later_slopes, target, BORDER_REPLICATE);
    const float2 slope = mix(from.xy, to.xy, 0.5f);
    const bool stays = all(target >= -0.5f && target <= convert_float2(image_size(flow)) - 0.5f);
    ROW(float2, flow, y)[x] = motion;
    ROW(float4, terms, y)
    [x] = stays
              ? (float4)(slope, to.z - from.z - dot(slope, motion), 1 / (dot(slope, slope) + 1e-6f))
              : 0;
}

kernel void finish(const Image flow, Sink output)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (is_inside(flow, x, y))
        emit(output, x, y, pixel_from_float2(median_around(flow, x, y)));
}
