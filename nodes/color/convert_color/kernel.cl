#include "color.cl"

float3 convert(float3 color)
{
    const float top = top_level(INPUT_FORMAT);
    const float neutral = top > 0 ? (top + 1) / 2 / top : 0.5f;
    switch (CONVERSION) {
    case CONVERSION_RGB_TO_HSV: return rgb_to_hsv(color);
    case CONVERSION_HSV_TO_RGB: return hsv_to_rgb(color);
    case CONVERSION_RGB_TO_HLS: return rgb_to_hls(color);
    case CONVERSION_HLS_TO_RGB: return hls_to_rgb(color);
    case CONVERSION_RGB_TO_YCRCB: return rgb_to_ycrcb(color, neutral);
    case CONVERSION_YCRCB_TO_RGB: return ycrcb_to_rgb(color, neutral);
    case CONVERSION_RGB_TO_YUV: return rgb_to_yuv(color, neutral);
    case CONVERSION_YUV_TO_RGB: return yuv_to_rgb(color, neutral);
    case CONVERSION_RGB_TO_XYZ: return rgb_to_xyz(color);
    case CONVERSION_XYZ_TO_RGB: return xyz_to_rgb(color);
    case CONVERSION_RGB_TO_LAB: return rgb_to_lab(color);
    default: return lab_to_rgb(color);
    }
}

float4 pixel(float4 input)
{
    return (float4)(convert(input.xyz), input.w);
}
