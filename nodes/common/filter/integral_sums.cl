/* The numbers that integral.cl adds, four at a time. None needs a device with doubles. */
#include "pixel.cl"

#define INTEGRAL_PASTE(a, b) a##b
#define INTEGRAL_JOIN(a, b) INTEGRAL_PASTE(a, b)
#define INTEGRAL_FOUR INTEGRAL_JOIN(INTEGRAL_TYPE, 4)
#define INTEGRAL_CONVERT INTEGRAL_JOIN(convert_, INTEGRAL_FOUR)

/* A pair is the float nearest to a number, and what is left over: 48 bits together. */
float8 integral_join(float4 nearest, float4 rest)
{
    return (float8)(nearest, rest).s04152637;
}

#if INPUT_FORMAT == FORMAT_R32F
/* A ulong holds the bits of a pair. NaN or infinity would spoil all later sums, so it adds 0. */
ulong4 integral_from(float4 values, int format, bool squared)
{
    const float4 nearest = squared ? fma(values, values, 0) : values;
    const float4 rest = squared ? fma(values, values, -nearest) : 0;
    const int4 counts = isfinite(nearest);
    return as_ulong4(integral_join(counts ? nearest : 0, counts ? rest : 0));
}

/* Dekker, "A floating-point technique for extending the available precision", 1971. */
ulong4 integral_add(ulong4 first, ulong4 second)
{
    const float8 a = as_float8(first), b = as_float8(second);
    const float4 sum = a.even + b.even;
    const float4 from_b = sum - a.even;
    const float4 rest = (a.even - (sum - from_b)) + (b.even - from_b) + (a.odd + b.odd);
    const float4 nearest = sum + rest;
    return as_ulong4(integral_join(nearest, rest - (nearest - sum)));
}

float8 integral_pairs(ulong4 sums)
{
    return as_float8(sums);
}
#else
INTEGRAL_FOUR integral_from(float4 values, int format, bool squared)
{
    const INTEGRAL_FOUR levels = INTEGRAL_CONVERT(to_levels(values, top_level(format)));
    return squared ? levels * levels : levels;
}

INTEGRAL_FOUR integral_add(INTEGRAL_FOUR first, INTEGRAL_FOUR second)
{
    return first + second;
}

float8 integral_pairs(INTEGRAL_FOUR sums)
{
    const float4 nearest = convert_float4(sums);
    return integral_join(nearest, convert_float4(convert_long4(sums) - convert_long4(nearest)));
}
#endif

INTEGRAL_TYPE integral_add_one(INTEGRAL_TYPE first, INTEGRAL_TYPE second)
{
    return integral_add((INTEGRAL_FOUR)(first), (INTEGRAL_FOUR)(second)).x;
}
