/* The host does the remembering, because the input is "delayed". */
float4 pixel(float4 input)
{
    return input;
}
