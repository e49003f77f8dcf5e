#include "color.cl"

/* Between a table's entries. */
typedef struct {
    int3 before;
    float3 share; /* of the way to the next */
} Place;

/* Colours outside the domain take its nearest, and NaN its lowest. */
Place place_in_table(float3 color, int side, float4 lowest, float4 scale)
{
    const float3 at = fmin(fmax((color - lowest.xyz) * scale.xyz, 0.0f), side - 1.0f);
    const int3 before = min(convert_int3(at), (int3)(side - 2));
    const Place place = {before, at - convert_float3(before)};
    return place;
}

float3 along_curves(global const float4 *curves, Place place)
{
    const int3 at = place.before;
    return mix((float3)(curves[at.x].x, curves[at.y].y, curves[at.z].z),
               (float3)(curves[at.x + 1].x, curves[at.y + 1].y, curves[at.z + 1].z), place.share);
}

/* Tetrahedral interpolation walks from a cell's darkest corner to its brightest, along the axes in
 * the order of their shares. Greys then depend only on the table's greys. */
float3 within_lattice(global const float4 *lattice, int side, Place place)
{
    const int3 steps = (int3)(1, side, side * side);
    const float3 share = place.share;
    const float most = largest_of(share);
    const float least = smallest_of(share);
    const float middle = clamp(share.z, min(share.x, share.y), max(share.x, share.y));
    const int first_step = share.x == most ? steps.x : share.y == most ? steps.y : steps.z;
    const int last_step = share.z == least ? steps.z : share.y == least ? steps.y : steps.x;
    const int dark = place.before.x + place.before.y * steps.y + place.before.z * steps.z;
    const int bright = dark + steps.x + steps.y + steps.z;
    float4 sum = lattice[dark] * (1 - most);
    sum = fma(lattice[dark + first_step], most - middle, sum);
    sum = fma(lattice[bright - last_step], middle - least, sum);
    return fma(lattice[bright], least, sum).xyz;
}

kernel void grade(Source input, global const float4 *curves, int curve_side, float4 curve_lowest,
                  float4 curve_scale, global const float4 *lattice, int lattice_side,
                  float4 lattice_lowest, float4 lattice_scale, float amount, Sink output)
{
    const int x = get_global_id(0) * 4;
    const int y = get_global_id(1);
    if (!is_inside(output, x, y))
        return;
    Quad pixels = fetch_quad(input, x, y);
    FOR_PIXELS (i, 4) {
        float3 color = pixels.at[i].xyz;
        if (curve_side)
            color =
                along_curves(curves, place_in_table(color, curve_side, curve_lowest, curve_scale));
        if (lattice_side)
            color =
                within_lattice(lattice, lattice_side,
                               place_in_table(color, lattice_side, lattice_lowest, lattice_scale));
        pixels.at[i].xyz = amount < 1 ? mix(pixels.at[i].xyz, color, amount) : color;
    }
    emit_quad(output, x, y, pixels);
}
