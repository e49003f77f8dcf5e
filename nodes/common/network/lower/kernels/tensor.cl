/* Reading and writing tensors four elements at a time. On a GPU most sizes and steps are literals,
 * so that the tests and divisions here fold away. */

#define UNROLL_NEVER _Pragma("nounroll")
#define MAX_TILE (IS_CPU ? 4 : 8) /* as choose_tile() in share.c has them */
#if IS_CPU
#define UNROLL_TAPS
#else
#define UNROLL_TAPS _Pragma("unroll 7")
#endif
/* Most compilers optimise a function before they inline it. With a bound that is constant even
 * then, they unroll the loop whole, and arrays stay in registers. NVIDIA's is quicker without one.
 */
#if NVIDIA_GENERATION
#define FOR_TILE(t, tile) UNROLL for (int t = 0; t < (tile); t++)
#else
#define FOR_TILE(t, tile) UNROLL for (int t = 0; t < MAX_TILE; t++) if (t < (tile))
#endif

/* As `struct axis` in view.h. Along a packed one, each four elements are an aligned float4. */
typedef struct {
    int size, step, inner, outer_step;
    int is_packed;
} Axis;

Axis axis_of(int size, int step, int inner, int outer_step, int is_packed)
{
    const Axis axis = {size, step, inner, outer_step, is_packed};
    return axis;
}

int offset_at(Axis axis, int position)
{
    if (!axis.inner)
        return position * axis.step;
    const int outer = (uint)position / (uint)axis.inner;
    return outer * axis.outer_step + (position - outer * axis.inner) * axis.step;
}

int4 offsets_at(Axis axis, int4 positions)
{
    if (!axis.inner)
        return positions * axis.step;
    const int4 outer = positions / axis.inner;
    return outer * axis.outer_step + (positions - outer * axis.inner) * axis.step;
}

/* Lanes past the end repeat the last element. */
int4 lanes_from(int first, int size)
{
    return min(first + (int4)(0, 1, 2, 3), (int4)(size - 1));
}

int4 lane_offsets(Axis axis, int first)
{
    if (axis.is_packed)
        return (int4)(min(first, axis.size - 4));
    return offsets_at(axis, lanes_from(first, axis.size));
}

float4 load_scattered(global const float *data, int4 offsets)
{
    return (float4)(data[offsets.x], data[offsets.y], data[offsets.z], data[offsets.w]);
}

/* `offsets` are from lane_offsets(). */
float4 load_at(global const float *data, Axis axis, int4 offsets)
{
    if (axis.is_packed)
        return *(global const float4 *)(data + offsets.x);
    return load_scattered(data, offsets);
}

float4 load_lanes(global const float *data, Axis axis, int first)
{
    return load_at(data, axis, lane_offsets(axis, first));
}

void store_lanes(global float *data, Axis axis, int first, float4 value)
{
    if (axis.is_packed) {
        *(global float4 *)(data + first) = value;
        return;
    }
    const int4 offsets = lane_offsets(axis, first);
    data[offsets.x] = value.x;
    if (first + 1 < axis.size)
        data[offsets.y] = value.y;
    if (first + 2 < axis.size)
        data[offsets.z] = value.z;
    if (first + 3 < axis.size)
        data[offsets.w] = value.w;
}

/* One of a batch. */
typedef struct {
    global const float *data;
    Axis channels;
    int2 size, step; /* across, then down */
} Picture;

int has_pixel(Picture picture, int2 at)
{
    return (uint)at.x < (uint)picture.size.x & (uint)at.y < (uint)picture.size.y;
}

global const float *pixel_at(Picture picture, int2 at)
{
    return picture.data + (at.x * picture.step.x + at.y * picture.step.y);
}

/* Gives `outside` there. On a GPU, loads behind branches would wait for each other. A `shift` that
 * is constant becomes part of the instruction. */
float4 load_pixel(Picture picture, int2 origin, int2 shift, int4 offsets, float4 outside)
{
    const int2 at = origin + shift;
#if NVIDIA_GENERATION
    if (picture.channels.is_packed) {
        global const float *data = pixel_at(picture, origin) + offsets.x;
        float x = outside.x, y = outside.y, z = outside.z, w = outside.w;
        __asm__ volatile("{ .reg .pred p; setp.ne.s32 p, %5, 0; "
                         "@p ld.global.v4.f32 {%0, %1, %2, %3}, [%4]; }"
                         : "+f"(x), "+f"(y), "+f"(z), "+f"(w)
                         : "l"(data + (shift.x * picture.step.x + shift.y * picture.step.y)),
                           "r"((int)has_pixel(picture, at)));
        return (float4)(x, y, z, w);
    }
#endif
#if IS_CPU
    return has_pixel(picture, at) ? load_at(pixel_at(picture, at), picture.channels, offsets)
                                  : outside;
#else
    const int2 inside = clamp(at, (int2)(0), picture.size - 1);
    const float4 pixel = load_at(pixel_at(picture, inside), picture.channels, offsets);
    return select(outside, pixel, (int4)(-has_pixel(picture, at)));
#endif
}

/* A window on a picture. */
typedef struct {
    int2 size, stride, dilation, before;
} Taps;

int2 tap_position(Taps taps, int2 output, int2 tap)
{
    return output * taps.stride + tap * taps.dilation - taps.before;
}
