#include "blend.cl"
#include "geometry/fit.cl"

/* Where the layer lies, in the background's pixels. */
typedef struct {
    float2 pivot;
    float2 across, down; /* the directions of its rows and columns */
    float2 size;
    float2 lead; /* from its top left corner to the pivot */
} Placement;

float2 fitted_size(int2 own, int2 room, int fit)
{
    const float2 scales = convert_float2(room) / convert_float2(own);
    const float scale = fit == FIT_CONTAIN ? fmin(scales.x, scales.y)
                        : fit == FIT_COVER ? fmax(scales.x, scales.y)
                                           : 1;
    const float2 scaled = fmax(rint(convert_float2(own) * scale), 1.0f);
    /* A branch here aborts PoCL 6's compiler. */
    return select(scaled, convert_float2(room), (int2)fit == FIT_STRETCH);
}

/* Until it is moved, scaled or turned, its edges lie between pixels, which keeps it sharp. */
Placement place(float2 fitted, int2 room, float2 anchor, float2 position, float2 scale, float angle)
{
    const float2 corner = floor((convert_float2(room) - fitted) * anchor) - 0.5f;
    const float2 turned = (float2)(cospi(angle / 180), sinpi(angle / 180));
    const float2 size = fitted * fabs(scale);
    const Placement placement = {fma(fitted, anchor, corner) + position, turned * sign(scale.x),
                                 (float2)(-turned.y, turned.x) * sign(scale.y), size,
                                 size * anchor};
    return placement;
}

/* From the layer's top left corner, along its own sides. */
float2 place_within(Placement placement, float2 pixel)
{
    const float2 offset = pixel - placement.pivot;
    return (float2)(dot(offset, placement.across), dot(offset, placement.down)) + placement.lead;
}

/* The share of a pixel that the layer covers. */
float coverage_at(float2 within, float2 size)
{
    const float2 overlap = clamp(size - within, -0.5f, 0.5f) - clamp(-within, -0.5f, 0.5f);
    return overlap.x * overlap.y;
}

float4 sample_stretched(Image image, float2 within, float2 size, int weighting)
{
    const float2 step = convert_float2(image_size(image)) / size;
    return sample_footprint(image, fma(within, step, -0.5f), step, weighting);
}

kernel void composite(Source input, const Image input2, const Image mask, int fit, float2 anchor,
                      float2 position, float2 scale, float angle, int mode, float opacity,
                      Sink output)
{
    const int x = get_global_id(0) * 4;
    const int y = get_global_id(1);
    if (!is_inside(output, x, y))
        return;
    const bool is_plain = input.width == 1 && input.height == 1;
    Quad pixels = fetch_quad(input, is_plain ? 0 : x, is_plain ? 0 : y);
    if (is_plain)
        pixels = quad_of(pixels.at[0]);

    const int2 room = image_size(output);
    const Placement layer =
        place(fitted_size(image_size(input2), room, fit), room, anchor, position, scale, angle);
    FOR_PIXELS (i, input2.is_linked ? 4 : 0) {
        const float2 within = place_within(layer, (float2)(x + i, y));
        float cover = opacity * coverage_at(within, layer.size);
        if (cover > 0 && mask.is_linked)
            cover *= sample_stretched(mask, within, layer.size, WEIGHT_NOTHING).x;
        if (cover > 0) {
            const float4 upper =
                sample_stretched(input2, within, layer.size, WEIGHTING_OF(INPUT2_FORMAT));
            pixels.at[i] =
                laid_over(pixels.at[i], upper.xyz, clamp(cover * upper.w, 0.0f, 1.0f), mode);
        }
    }
    emit_quad(output, x, y, pixels);
}
