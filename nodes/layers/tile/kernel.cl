#include "constants.h"
#include "geometry/fit.cl"

/* A cell ends with the gap after it. */
typedef struct {
    int2 corner, size;
    int index;
} Cell;

Cell cell_at(int2 at, int2 cells, int2 room, int gap)
{
    const int2 span = room + gap;
    const int2 place = ((at + 1) * cells - 1) / span;
    const int2 corner = place * span / cells;
    const Cell cell = {corner, (place + 1) * span / cells - corner, place.y * cells.x + place.x};
    return cell;
}

/* A picture in its cell. */
typedef struct {
    Image image;
    int2 corner, size;
    float2 step;
} Picture;

Picture fit_into(Cell cell, Image image, int fit, int gap)
{
    const int2 room = max(cell.size - gap, (int2)(1));
    const int2 size = fit == FIT_CONTAIN ? contained_size(image_size(image), room) : room;
    if (fit == FIT_COVER)
        image = cropped_like(image, room);
    const Picture picture = {image, cell.corner + (room - size) / 2,
                             image.is_linked && all(cell.size > gap) ? size : (int2)(0),
                             convert_float2(image_size(image)) / convert_float2(size)};
    return picture;
}

float4 picture_at(Picture picture, int2 at, float4 background)
{
    const int2 within = at - picture.corner;
    if (any(within < 0 || within >= picture.size))
        return background;
    if (all(picture.size == image_size(picture.image)))
        return read_pixel(picture.image, within.x, within.y);
    return sample_footprint(picture.image, fma(convert_float2(within) + 0.5f, picture.step, -0.5f),
                            picture.step, WEIGHTING_OF(picture.image.format));
}

/* Counts `*index` down by the linked images, and takes the one at which it passes 0. */
Image choose(Image chosen, Image next, int *index)
{
    return next.is_linked && (*index)-- == 0 ? next : chosen;
}

kernel void tile(const Image input, const Image input2, const Image input3, const Image input4,
                 const Image input5, const Image input6, const Image input7, const Image input8,
                 const Image input9, int2 cells, int fit, int gap, float4 background, Sink output)
{
    const int x = get_global_id(0);
    const int top = get_global_id(1) * TILE_RUN;
    const int bottom = x < output.width ? min(top + TILE_RUN, output.height) : top;
    background = color_in_format(background, OUTPUT_FORMAT);
    for (int y = top; y < bottom;) {
        const Cell cell = cell_at((int2)(x, y), cells, image_size(output), gap);
        int index = cell.index;
        Image image = choose(input, input, &index);
        image = choose(choose(image, input2, &index), input3, &index);
        image = choose(choose(image, input4, &index), input5, &index);
        image = choose(choose(image, input6, &index), input7, &index);
        image = choose(choose(image, input8, &index), input9, &index);
        image.is_linked = index < 0;
        const Picture picture = fit_into(cell, image, fit, gap);
        for (; y < min(bottom, cell.corner.y + cell.size.y); y++)
            emit(output, x, y, picture_at(picture, (int2)(x, y), background));
    }
}
