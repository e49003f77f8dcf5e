#include "color.cl"

float3 pixel(float3 input)
{
    const float top = top_level(INPUT_FORMAT);
    const float neutral = top > 0 ? (top + 1) / 2 / top : 0.5f;
    switch (CONVERSION) {
    case CONVERSION_RGB_TO_HSV: return rgb_to_hsv(input);
    case CONVERSION_HSV_TO_RGB: return hsv_to_rgb(input);
    case CONVERSION_RGB_TO_HLS: return rgb_to_hls(input);
    case CONVERSION_HLS_TO_RGB: return hls_to_rgb(input);
    case CONVERSION_RGB_TO_YCRCB: return rgb_to_ycrcb(input, neutral);
    case CONVERSION_YCRCB_TO_RGB: return ycrcb_to_rgb(input, neutral);
    case CONVERSION_RGB_TO_YUV: return rgb_to_yuv(input, neutral);
    case CONVERSION_YUV_TO_RGB: return yuv_to_rgb(input, neutral);
    case CONVERSION_RGB_TO_XYZ: return rgb_to_xyz(input);
    case CONVERSION_XYZ_TO_RGB: return xyz_to_rgb(input);
    case CONVERSION_RGB_TO_LAB: return rgb_to_lab(input);
    default: return lab_to_rgb(input);
    }
}
