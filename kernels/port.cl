/* Reading the formats that only ports have. */
#include "level.cl"
#include "types.cl"

/* `yuv` is 0..1. The bits of `color_space` are those of ph_color_space. */
float4 from_yuv(float3 yuv, int color_space)
{
    const bool is_full_range = color_space & 1;
    const float red_share = color_space & 2 ? 0.2126f : 0.299f;
    const float blue_share = color_space & 2 ? 0.0722f : 0.114f;
    const float green_share = 1 - red_share - blue_share;
    const float chroma_gain = is_full_range ? 2.0f : 2 * 255.0f / 224;
    const float to_red = chroma_gain * (1 - red_share);
    const float to_blue = chroma_gain * (1 - blue_share);

    const float y = is_full_range ? yuv.x : fma(yuv.x, 255.0f / 219, -16.0f / 219);
    const float u = yuv.y - 128.0f / 255;
    const float v = yuv.z - 128.0f / 255;
    const float green =
        fma(v, -to_red * red_share / green_share, fma(u, -to_blue * blue_share / green_share, y));
    return as_stored(FORMAT_RGBA8, (float4)(fma(v, to_red, y), green, fma(u, to_blue, y), 1));
}

float4 unpack_triple(uchar a, uchar b, uchar c)
{
    return from_levels((uint4)(a, b, c, 255), 255);
}

float4 read_port_pixel(Image image, int x, int y)
{
    global const uchar *row = ROW(uchar, image, y);
    global const uchar *chroma = ROW(uchar, image, image.height);
    const int half_pitch = (image.pitch + 1) / 2;
    const int pair = x & ~1;
    float4 yuv;
    switch (image.stored_format) {
    case FORMAT_RGB8: return unpack_triple(row[3 * x], row[3 * x + 1], row[3 * x + 2]);
    case FORMAT_BGR8: return unpack_triple(row[3 * x + 2], row[3 * x + 1], row[3 * x]);
    case FORMAT_YUYV: yuv = unpack_triple(row[2 * x], row[2 * pair + 1], row[2 * pair + 3]); break;
    case FORMAT_NV12:
        chroma += (y >> 1) * half_pitch * 2 + pair;
        yuv = unpack_triple(row[x], chroma[0], chroma[1]);
        break;
    default:
        chroma += (y >> 1) * half_pitch + (x >> 1);
        yuv = unpack_triple(row[x], chroma[0], chroma[(image.height + 1) / 2 * half_pitch]);
    }
    return from_yuv(yuv.xyz, image.color_space);
}
