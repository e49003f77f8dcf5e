/* In a small window, the projector's positions that a camera sees are nearly linear. */

#define UNKNOWN_POSITION (-2.0f) /* so far outside that no interpolation reaches the image */

typedef struct {
    float2 position;   /* at the window's centre */
    float2 by_x, by_y; /* for each pixel of the camera */
    float support;     /* the share of the window that fitted */
} Plane;

bool is_known(float2 position)
{
    return position.x > -1 && position.y > -1;
}

/* Least squares over the pixels that are within `tolerance` of the guess, of those that are up to
 * `radius` steps from the centre, which must be on the image or its edge. */
Plane fit_plane(Image positions, float2 centre, int radius, int step, Plane guess, float tolerance)
{
    /* With AVX-512, PoCL 6 miscompiles the saturating conversion here. */
    const int2 middle = convert_int2_rte(centre);
    float3 sums = 0;     /* of x, y and 1 */
    float3 products = 0; /* xx, xy and yy */
    float2 miss = 0, miss_x = 0, miss_y = 0;
    for (int j = -radius; j <= radius; j++) {
        for (int i = -radius; i <= radius; i++) {
            const int2 pixel = middle + (int2)(i, j) * step;
            const float2 at = convert_float2(pixel) - centre;
            const float2 seen = read_bordered(positions, pixel.x, pixel.y, BORDER_REPLICATE).xy;
            const float2 off = seen - (guess.position + at.x * guess.by_x + at.y * guess.by_y);
            if (!is_inside(positions, pixel.x, pixel.y) || !is_known(seen) ||
                !(length(off) <= tolerance))
                continue;
            sums += (float3)(at, 1);
            products += at.xxy * at.xyy;
            miss += off;
            miss_x += off * at.x;
            miss_y += off * at.y;
        }
    }
    const float2 mean = sums.xy / fmax(sums.z, 1);
    /* The little extra keeps a window with one row of pixels from dividing by zero. */
    const float3 spread = products - sums.xxy * mean.xyy + (float3)(0.01f, 0, 0.01f);
    const float determinant = spread.x * spread.z - spread.y * spread.y;
    miss_x -= miss * mean.x;
    miss_y -= miss * mean.y;
    const float2 by_x = (spread.z * miss_x - spread.y * miss_y) / determinant;
    const float2 by_y = (spread.x * miss_y - spread.y * miss_x) / determinant;
    const Plane plane = {guess.position + miss / fmax(sums.z, 1) - mean.x * by_x - mean.y * by_y,
                         guess.by_x + by_x, guess.by_y + by_y,
                         sums.z / ((2 * radius + 1) * (2 * radius + 1))};
    return plane;
}

/* How far from a plane a position that was decoded rightly can be. */
float tolerance_of(Plane plane)
{
    return 1.5f + fmax(length(plane.by_x), length(plane.by_y));
}
