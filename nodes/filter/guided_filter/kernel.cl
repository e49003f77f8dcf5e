/* He, Sun and Tang's "Guided Image Filtering", subsampled as in He and Sun's "Fast Guided Filter".
 * Each window fits the mask as a linear function of the guide's colour: three slopes and an offset.
 * Windows end at the image's edges. */
#include "geometry/fit.cl"

/* What is clear counts as black, and so does NaN. Numbers around 0 lose less in a variance. */
float3 color_of_guide(float4 pixel, int format)
{
    const float3 color = premultiply(pixel, WEIGHTING_OF(format)).xyz;
    return (top_level(format) > 0 ? color : isfinite(color) ? color : 0) - 0.5f;
}

float mask_at(Image mask, int2 at, int2 size)
{
    const float2 step = convert_float2(image_size(mask)) / convert_float2(size);
    const float2 place = fma(convert_float2(at) + 0.5f, step, -0.5f);
    const float level = all(image_size(mask) == size)
                            ? read_pixel(mask, at.x, at.y).x
                            : sample_footprint(mask, place, step, WEIGHT_NOTHING).x;
    return isfinite(level) ? level : 0;
}

/* A sample is the guide's colour and then the mask. */
kernel void shrink(const Image input, Source guide, int subsample, Image samples)
{
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    if (!is_inside(samples, at.x, at.y))
        return;
    const int2 first = at * subsample;
    const int2 end = min(first + subsample, image_size(guide));
    float4 sum = 0;
    for (int y = first.y; y < end.y; y++)
        for (int x = first.x; x < end.x; x++)
            sum += (float4)(color_of_guide(fetch(guide, x, y), guide.format),
                            mask_at(input, (int2)(x, y), image_size(guide)));
    write_pixel(samples, at.x, at.y, sum / ((end.x - first.x) * (end.y - first.y)));
}

/* The first sample of a window along one side, and the one after its last. */
int2 window_at(int at, int side, int radius, int subsample)
{
    const int reach = max((radius + subsample / 2) / subsample, 1);
    return (int2)(max(at - reach, 0), min(at + reach + 1, side));
}

float4 mean_down(Image image, int x, int2 window)
{
    float4 sum = 0;
    for (int y = window.x; y < window.y; y++)
        sum += read_pixel(image, x, y);
    return sum / (window.y - window.x);
}

/* The means of a row's samples, and of their products: of each channel with itself, with the next,
 * and with the mask. */
kernel void measure_across(const Image samples, int radius, int subsample, Image means,
                           Image squares, Image products, Image matches)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (!is_inside(samples, x, y))
        return;
    const int2 window = window_at(x, samples.width, radius, subsample);
    float4 sum = 0, square = 0, product = 0, match = 0;
    for (int column = window.x; column < window.y; column++) {
        const float4 own = read_pixel(samples, column, y);
        sum += own;
        square = fma(own, own, square);
        product = fma(own, own.yzxw, product);
        match = fma(own, own.w, match);
    }
    const float share = 1.0f / (window.y - window.x);
    write_pixel(means, x, y, sum * share);
    write_pixel(squares, x, y, square * share);
    write_pixel(products, x, y, product * share);
    write_pixel(matches, x, y, match * share);
}

/* Solves a symmetric system whose `beside` is (xy, yz, zx), by elimination. Cramer's rule would
 * lose every digit on a grey picture, whose matrix is singular but for `epsilon`. */
float3 solve(float3 diagonal, float3 beside, float3 right, float epsilon)
{
    const float first = fmax(diagonal.x, 0) + epsilon;
    const float2 factors = beside.xz / first;
    const float second = fmax(diagonal.y - factors.x * beside.x, 0) + epsilon;
    const float rest = beside.y - factors.x * beside.z;
    const float factor = rest / second;
    const float third = fmax(diagonal.z - factors.y * beside.z - factor * rest, 0) + epsilon;

    const float middle = right.y - factors.x * right.x;
    const float z = (right.z - factors.y * right.x - factor * middle) / third;
    const float y = middle / second - factor * z;
    return (float3)(right.x / first - factors.x * y - factors.y * z, y, z);
}

kernel void fit_down(const Image means, const Image squares, const Image products,
                     const Image matches, int radius, int subsample, float epsilon,
                     Image local_fits)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (!is_inside(means, x, y))
        return;
    const int2 window = window_at(y, means.height, radius, subsample);
    const float4 mean = mean_down(means, x, window);
    const float3 slopes = solve(fma(-mean, mean, mean_down(squares, x, window)).xyz,
                                fma(-mean, mean.yzxw, mean_down(products, x, window)).xyz,
                                fma(-mean, mean.w, mean_down(matches, x, window)).xyz, epsilon);
    write_pixel(local_fits, x, y, (float4)(slopes, mean.w - dot(slopes, mean.xyz)));
}

kernel void average_across(const Image local_fits, int radius, int subsample, Image row_fits)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (!is_inside(row_fits, x, y))
        return;
    const int2 window = window_at(x, row_fits.width, radius, subsample);
    float4 sum = 0;
    for (int column = window.x; column < window.y; column++)
        sum += read_pixel(local_fits, column, y);
    write_pixel(row_fits, x, y, sum / (window.y - window.x));
}

kernel void average_down(const Image row_fits, int radius, int subsample, Image fits)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (is_inside(fits, x, y))
        write_pixel(fits, x, y,
                    mean_down(row_fits, x, window_at(y, fits.height, radius, subsample)));
}

kernel void apply_fits(Source guide, const Image fits, int subsample, Sink output)
{
    const int x = get_global_id(0) * 4;
    const int y = get_global_id(1);
    if (!is_inside(output, x, y))
        return;
    Quad pixels = fetch_quad(guide, x, y);
    FOR_PIXELS (i, 4) {
        const float2 place = fma((float2)(x + i, y) + 0.5f, 1.0f / subsample, -0.5f);
        const float4 fit = sample_premultiplied(fits, place, WEIGHT_NOTHING);
        pixels.at[i] =
            pixel_from_float(dot(fit.xyz, color_of_guide(pixels.at[i], guide.format)) + fit.w);
    }
    emit_quad(output, x, y, pixels);
}
