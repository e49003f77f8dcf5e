/* The medians of four squares side by side, in two rows: the low half of a float8 is those from the
 * upper left pixel `corner` on, and the high half those from `corner + apart`. */

/* The product of two 8-bit levels is a level of this. Deeper ones are taken as floats. */
#define PREMULTIPLIED_TOP (INPUT_FORMAT == FORMAT_RGBA8 ? 255 * 255 : 0)

/* A pixel from each row. Hopper and later GPUs compare two levels in one instruction. */
#if NVIDIA_GENERATION >= 9 && (INPUT_FORMAT == FORMAT_R8 || INPUT_FORMAT == FORMAT_RGBA8)
typedef uint Pair;
#define PAIR_TOP (WEIGHTING ? PREMULTIPLIED_TOP : 255)

Pair pair_of(float2 values)
{
    return shorts_of_wholes(fma(values, PAIR_TOP, WHOLE));
}

float2 values_of(Pair pair)
{
    return from_wholes(wholes_of_shorts(pair).xyxy, PAIR_TOP).xy;
}

Pair lesser(Pair a, Pair b)
{
    __asm__("min.u16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
}

Pair greater(Pair a, Pair b)
{
    __asm__("max.u16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
}
#else
typedef float2 Pair;
#define pair_of(values) (values)
#define values_of(pair) (pair)
#define lesser fmin
#define greater fmax
#endif

void order(Pair *low, Pair *high)
{
    const Pair least = lesser(*low, *high);
    *high = greater(*low, *high);
    *low = least;
}

Pair middle_of_three(Pair a, Pair b, Pair c)
{
    return greater(lesser(a, b), lesser(greater(a, b), c));
}

/* Sorting networks for 3 and 5 values. The compiler drops the steps whose results go unused. */
void sort_few(Pair *values, int count)
{
    if (count == 3) {
        order(values, values + 1), order(values + 1, values + 2), order(values, values + 1);
        return;
    }
    order(values, values + 3), order(values + 1, values + 4);
    order(values, values + 2), order(values + 1, values + 3);
    order(values, values + 1), order(values + 2, values + 4);
    order(values + 1, values + 2), order(values + 3, values + 4);
    order(values + 2, values + 3);
}

/* Once a square's columns and then its rows are sorted, three values can be its median: the middle
 * one of the rising diagonal, the greatest just above that, and the least just below. */
Pair median_of_sorted(Pair square[5][5], int side)
{
    Pair diagonal[5];
    FOR_RUN (i, 5)
        if (i < side)
            diagonal[i] = square[i][side - 1 - i];
    sort_few(diagonal, side);
    if (side == 3)
        return diagonal[1];
    const Pair above =
        greater(greater(square[0][3], square[1][2]), greater(square[2][1], square[3][0]));
    const Pair below =
        lesser(lesser(square[1][4], square[2][3]), lesser(square[3][2], square[4][1]));
    return middle_of_three(above, diagonal[2], below);
}

/* `side` is a constant, 3 or 5. The squares share their sorted columns. */
float8 medians_by_network(local const float *corner, int apart, int pitch, int side)
{
    Pair columns[5 + 3][5];
    FOR_RUN (x, 5 + 3) {
        FOR_RUN (y, 5) {
            const int at = x < side + 3 && y < side ? y * pitch + x : 0;
            columns[x][y] = pair_of((float2)(corner[at], corner[at + apart]));
        }
        sort_few(columns[x], side);
    }
    float2 medians[4];
    FOR_PIXELS (i, 4) {
        Pair square[5][5];
        FOR_RUN (y, 5) {
            FOR_RUN (x, 5)
                square[y][x] = columns[i + x][y];
            sort_few(square[y], side);
        }
        medians[i] = values_of(median_of_sorted(square, side));
    }
    const float8 both = (float8)(medians[0], medians[1], medians[2], medians[3]);
    return (float8)(both.even, both.odd);
}

/* Keys are whole numbers in the order of the values: levels up to `top` or, if that is 0, a float's
 * bits rearranged. */
float4 value_of_key(uint4 key, float top)
{
    if (top > 0)
        return from_levels(key, top);
    const uint4 ordered = max(key, ~as_uint(-INFINITY));
    const uint4 bits = as_int4(ordered) < 0 ? ordered ^ 0x80000000u : ~ordered;
    /* A denormal compares equal to zero, and would be found in its place. */
    return as_float4((bits & as_uint(INFINITY)) != 0 ? bits : 0);
}

/* Finds the median's key bit by bit: it is the highest that more than half the pixels reach. */
float4 medians_by_bisection(local const float *corner, int pitch, int side, float top)
{
    const float half_level = top > 0 ? 0.5f / top : 0;
    uint4 key = 0;
    for (uint bit = 0x80000000u >> (top > 0 ? clz((uint)top) : 0); bit; bit >>= 1) {
        const float4 trial = value_of_key(key | bit, top) - half_level;
        float4 reached = 0;
        for (int y = 0; y < side; y++) {
            local const float *row = corner + y * pitch;
            float4 values = (float4)(0, row[0], row[1], row[2]);
            for (int x = 0; x < side; x++) {
                values = (float4)(values.yzw, row[x + 3]);
                reached += values >= trial ? (float4)(1) : (float4)(0);
            }
        }
        key = reached > 0.5f * side * side ? key | bit : key;
    }
    return value_of_key(key, top);
}

float8 eight_medians(local const float *corner, int apart, int pitch, int radius, float top)
{
    switch (radius) {
    case 0: return (float8)(vload4(0, corner), vload4(0, corner + apart));
    case 1: return medians_by_network(corner, apart, pitch, 3);
    case 2: return medians_by_network(corner, apart, pitch, 5);
    default:
        return (float8)(medians_by_bisection(corner, pitch, 2 * radius + 1, top),
                        medians_by_bisection(corner + apart, pitch, 2 * radius + 1, top));
    }
}
