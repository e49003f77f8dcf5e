/* Visiting every pixel once, to measure an image. measure/survey.h launches such a kernel,
 * with a work-group for each tile:
 *
 *     FOR_SURVEY(step) {
 *         const Sighting seen = survey_masked(input, mask, step);
 *         FOR_PIXELS (i, 4)
 *             if (seen.counts[i]) ... seen.pixels.at[i] ...
 *     }
 *
 * The group then reduces what it saw into its place in an array, `survey_tile()`. */
#include "measure/constants.h"
#include "pixel.cl"
#include "reduce.cl"

#define FOR_SURVEY(step) UNROLL for (int step = 0; step < SURVEY_STEPS; step++)

typedef struct {
    Quad pixels;
    bool counts[4]; /* inside the image and the mask */
    int2 place;     /* of the first */
} Sighting;

int survey_tile(void)
{
    return get_group_id(1) * get_num_groups(0) + get_group_id(0);
}

int2 survey_place(int step)
{
    const int column = get_group_id(0) * SURVEY_COLUMNS + get_local_id(0) % SURVEY_COLUMNS;
    const int row =
        get_group_id(1) * (SURVEY_GROUP / SURVEY_COLUMNS) + get_local_id(0) / SURVEY_COLUMNS;
    return (int2)(column * 4, row * SURVEY_STEPS + step);
}

/* Loading a pixel too many is cheaper than a branch, which would keep the loads from overlapping.
 */
int2 survey_load_place(Image image, int step)
{
    return min(survey_place(step), (int2)((image.width - 1) & ~3, image.height - 1));
}

bool survey_counts(Image image, int2 place, Quad mask, int i)
{
    return is_inside(image, place.x + i, place.y) && mask.at[i].x != 0;
}

/* A loop would keep `seen` in memory, which PoCL 7 reads again after a barrier, when it is gone. */
Sighting sighting(Image image, int step, Quad pixels, Quad mask)
{
    const int2 at = survey_place(step);
    const Sighting seen = {pixels,
                           {survey_counts(image, at, mask, 0), survey_counts(image, at, mask, 1),
                            survey_counts(image, at, mask, 2), survey_counts(image, at, mask, 3)},
                           at};
    return seen;
}

/* These take Sources, and so stand only in the body of a kernel. */
#define survey_fetch(source, step)                                                                 \
    fetch_quad(source, survey_load_place(source, step).x, survey_load_place(source, step).y)
#define survey(source, step) sighting(source, step, survey_fetch(source, step), quad_of(1))
#define survey_masked(source, mask, step)                                                          \
    sighting(                                                                                      \
        source, step, survey_fetch(source, step),                                                  \
        fetch_quad(mask, survey_load_place(source, step).x, survey_load_place(source, step).y))
