float4 pixel(Window input, int radius)
{
    float4 sum = 0;
    for (int dy = -radius; dy <= radius; dy++)
        for (int dx = -radius; dx <= radius; dx++)
            sum += at(input, dx, dy);
    return sum / ((2 * radius + 1) * (2 * radius + 1));
}
