#include "geometry/warp.cl"

kernel void remap(const Image input, Source map, bool relative, int border, Sink output)
{
    for (int2 at = column_top(); is_in_column(output, at); at.y++) {
        float2 origin = relative || !map.is_linked ? convert_float2(at) : (float2)(0);
        if (map.is_linked)
            origin += fetch(map, at.x, at.y).xy;
        emit(output, at.x, at.y, sample_weighted(input, origin, INTERPOLATION, border, WEIGHTING));
    }
}
