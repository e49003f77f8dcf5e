/* What lies outside an image. An input named "border" lists these options in this order. */
#include "pixel.cl"

#define BORDER_REFLECT_101 0 /* cb|abc|ba */
#define BORDER_REPLICATE 1   /* aa|abc|cc */
#define BORDER_REFLECT 2     /* ba|abc|cb */
#define BORDER_WRAP 3        /* bc|abc|ab */
#define BORDER_ZERO 4        /* 00|abc|00 */

/* The position in 0..size - 1 that stands for `at`, however far out; -1 where the border is zero.
 */
int border_index(int at, int size, int border)
{
    if ((uint)at < (uint)size)
        return at;
    if (border == BORDER_ZERO)
        return -1;
    if (border == BORDER_REPLICATE || size == 1)
        return clamp(at, 0, size - 1);
    const int period = border == BORDER_WRAP ? size : 2 * size - 2 * (border == BORDER_REFLECT_101);
    at %= period;
    at += at < 0 ? period : 0;
    return at < size ? at : period - at - (border == BORDER_REFLECT);
}

/* read_pixel() for any position. */
float4 read_bordered(Image image, int x, int y, int border)
{
    x = border_index(x, image.width, border);
    y = border_index(y, image.height, border);
    return (x | y) < 0 ? (float4)(0) : read_pixel(image, x, y);
}
