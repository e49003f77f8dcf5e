#include "sample.cl"

kernel void pipet(const Image input, float2 position, int interpolation, global float4 *color,
                  global float *luminance_)
{
    if (get_global_id(0) > 0)
        return;
    *color = sample_weighted(input, position, interpolation, BORDER_REPLICATE, WEIGHTING);
    *luminance_ = INPUT_CHANNELS == 4 ? luminance(*color) : (*color).x;
}
