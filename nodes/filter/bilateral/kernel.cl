/* Tomasi and Manduchi, "Bilateral Filtering for Gray and Color Images" (1998). */
float3 pixel(Window input, int radius, float sigma_color, float sigma_space)
{
    const float color_falloff = -0.5f * M_LOG2E_F / (sigma_color * sigma_color);
    const float space_falloff = -0.5f * M_LOG2E_F / (sigma_space * sigma_space);
    const float3 centre = unweighted_at(input, 0, 0).xyz;
    float3 sum = 0;
    float total = 0;
    for (int dy = -radius; dy <= radius; dy++) {
        const int reach = native_sqrt(radius * radius - dy * dy + 0.5f);
        float along = -reach;
        for (int dx = -reach; dx <= reach; dx++, along++) {
            const float4 other = unweighted_at(input, dx, dy);
            const float alpha = input.is_translucent ? other.w : 1;
            if (alpha <= 0)
                continue;
            const float3 neighbour = other.xyz;
            const float3 change = fabs(neighbour - centre);
            const float color = INPUT_CHANNELS == 1 ? change.x : change.x + change.y + change.z;
            const float space = fma(along, along, dy * dy) * space_falloff;
            const float weight = alpha * native_exp2(fma(color * color, color_falloff, space));
            sum = fma(neighbour, (float3)(weight), sum);
            total += weight;
        }
    }
    return input.is_translucent && total < FLT_MIN ? centre : sum / total;
}
