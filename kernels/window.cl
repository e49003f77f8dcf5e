/* The neighbourhood that a stencil's pixel function is given. */
#include "level.cl"

typedef struct {
    local const float *centre;
    int pitch; /* pixels */
    int channels;
} Window;

/* The pixel `dx` to the right of the centre and `dy` below it, each at most the radius. */
float4 at(Window window, int dx, int dy)
{
    const int offset = dy * window.pitch + dx;
    return window.channels == 1 ? pixel_from_float(window.centre[offset])
                                : ((local const float4 *)window.centre)[offset];
}
