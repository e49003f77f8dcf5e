/* The neighbourhood that a stencil's pixel function is given.
 *
 * A stencil that has the input "weight_by_alpha" of alpha.cl needs no code for it. If it returns a
 * float3, and so keeps the centre's alpha, clear neighbours have the centre's colour. Otherwise it
 * sees premultiplied pixels, and the host divides its result. */
#include "alpha.cl"
#include "level.cl"

typedef struct {
    local const float *centre;
    int pitch; /* pixels */
    int channels;
    bool is_translucent; /* a float3 function's neighbours have to be weighted */
} Window;

/* As at(), for a float3 function that does its own weighting while the window `is_translucent`. */
float4 unweighted_at(Window window, int dx, int dy)
{
    const int offset = dy * window.pitch + dx;
    return window.channels == 1 ? pixel_from_float(window.centre[offset])
                                : ((local const float4 *)window.centre)[offset];
}

/* The pixel `dx` to the right of the centre and `dy` below it, each at most the radius. */
float4 at(Window window, int dx, int dy)
{
    const float4 pixel = unweighted_at(window, dx, dy);
    return window.is_translucent ? seen_from(unweighted_at(window, 0, 0), pixel) : pixel;
}
