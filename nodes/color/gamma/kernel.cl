float3 pixel(float3 input, float gamma)
{
    /* Only floats can be negative. */
    return native_powr(top_level(INPUT_FORMAT) > 0 ? input : fmax(input, 0), (float3)(1 / gamma));
}
