/* Fitting a picture into a frame of other proportions, in whole pixels so that it stays sharp. */
#include "sample.cl"

/* The largest size with the proportions of `shape` that fits into `room`. */
int2 contained_size(int2 shape, int2 room)
{
    const int2 scaled = (shape * room.yx + shape.yx / 2) / shape.yx;
    return max(min(scaled, room), (int2)(1));
}

int bytes_in_pixel(int format)
{
    switch (format) {
    case FORMAT_R8: return 1;
    case FORMAT_R16: return 2;
    case FORMAT_RG32F:
    case FORMAT_RGBA16:
    case FORMAT_RGBA16F: return 8;
    case FORMAT_RGBA32F: return 16;
    default: return 4;
    }
}

/* The middle of an image, with the proportions of `shape`. Its rows are no longer aligned, so read
 * it a pixel at a time. */
Image cropped_like(Image image, int2 shape)
{
    const int2 size = contained_size(shape, image_size(image));
    const int2 corner = (image_size(image) - size) / 2;
    image.data += corner.y * image.pitch + corner.x * bytes_in_pixel(image.format);
    image.width = size.x;
    image.height = size.y;
    return image;
}

/* What a colour is in an image of this format. */
float4 color_in_format(float4 color, int format)
{
    return is_grey(format) ? pixel_from_float(luminance(color)) : color;
}

/* A linear sample that stays premultiplied. Outside the picture it is that of the nearest edge. */
float4 sample_premultiplied(Image image, float2 position, int weighting)
{
    const float2 last = convert_float2(image_size(image) - 1);
    const float2 place = position > 0 ? (position < last ? position : last) : 0;
    const int2 low = convert_int2(place);
    const int2 high = min(low + 1, image_size(image) - 1);
    return interpolate_square(premultiply(read_pixel(image, low.x, low.y), weighting),
                              premultiply(read_pixel(image, high.x, low.y), weighting),
                              premultiply(read_pixel(image, low.x, high.y), weighting),
                              premultiply(read_pixel(image, high.x, high.y), weighting),
                              place - convert_float2(low));
}

/* The picture around `position`, for a pixel that covers `footprint` of the picture's own. A linear
 * sample spans two of those, so a picture that shrinks further takes more, or it would shimmer. */
float4 sample_footprint(Image image, float2 position, float2 footprint, int weighting)
{
    const float most_samples = 8;
    const float2 needed = footprint / 2 - 0.01f;
    if (needed.x <= 1 && needed.y <= 1)
        return unpremultiply(sample_premultiplied(image, position, weighting), weighting);
    const float2 counts = fmin(fmax(ceil(needed), 1.0f), most_samples);
    const float2 step = footprint * native_recip(counts);
    const float2 first = fma((1 - counts) / 2, step, position);
    float4 sum = 0;
    for (float row = 0; row < counts.y; row++)
        for (float column = 0; column < counts.x; column++)
            sum += sample_premultiplied(image, fma((float2)(column, row), step, first), weighting);
    return unpremultiply(sum / (counts.x * counts.y), weighting);
}
