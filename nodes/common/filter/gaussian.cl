/* A blur with a bell curve. The including file defines SIGMA_OF(radius, sigma). */

/* As OpenCV chooses its kernel's size. */
int reach_of(int radius, float sigma)
{
    const float sigmas = top_level(INPUT_FORMAT) == 255 ? 3 : 4;
    return radius ? radius : (int)rint(2 * sigmas * sigma + 1) / 2;
}

float weight_at(int distance, int radius, float sigma)
{
    const float sigmas = distance / fmax(SIGMA_OF(radius, sigma), 0.01f);
    return exp(-0.5f * sigmas * sigmas);
}

#include "filter/weighted.cl"
