float4 pixel(float red, float green, float blue, float alpha)
{
    return (float4)(red, green, blue, alpha);
}
