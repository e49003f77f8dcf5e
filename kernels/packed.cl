/* Small whole numbers packed into a word. NVIDIA's GPUs do each of these in one instruction, at
 * half the rate of a multiply, but their compiler does not find it and spends two or three. */

/* Floats from 2^23 up are whole numbers, with the number in their low bits. So one fma scales and
 * rounds, where a GPU's conversion instructions would run at an eighth of the rate. */
#define WHOLE 8388608.0f
#define WHOLE_BITS 0x4B000000u

/* PoCL's convert_ functions take a vector apart. */
#if IS_CPU && defined(__clang__)
#define CONVERT(Vector, value) __builtin_convertvector(value, Vector)
#else
#define CONVERT(Vector, value) convert_##Vector(value)
#endif

#if NVIDIA_GENERATION
/* Each hex digit of `choice` picks a byte: 0 to 3 from `low`, and 4 to 7 from `high`. */
uint pick_bytes(uint low, uint high, uint choice)
{
    uint picked;
    __asm__("prmt.b32 %0, %1, %2, %3;" : "=r"(picked) : "r"(low), "r"(high), "r"(choice));
    return picked;
}

float4 wholes_of_bytes(uint word)
{
    return as_float4(
        (uint4)(pick_bytes(word, WHOLE_BITS, 0x7650), pick_bytes(word, WHOLE_BITS, 0x7651),
                pick_bytes(word, WHOLE_BITS, 0x7652), pick_bytes(word, WHOLE_BITS, 0x7653)));
}

float2 wholes_of_shorts(uint word)
{
    return as_float2(
        (uint2)(pick_bytes(word, WHOLE_BITS, 0x7610), pick_bytes(word, WHOLE_BITS, 0x7632)));
}

uint shorts_of_wholes(float2 wholes)
{
    return pick_bytes(as_uint(wholes.x), as_uint(wholes.y), 0x5410);
}

uint bytes_of_wholes(float4 wholes)
{
    return pick_bytes(shorts_of_wholes(wholes.xy), shorts_of_wholes(wholes.zw), 0x6420);
}

float4 wholes_of_four_shorts(uint2 words)
{
    return (float4)(wholes_of_shorts(words.x), wholes_of_shorts(words.y));
}

uint2 four_shorts_of_wholes(float4 wholes)
{
    return (uint2)(shorts_of_wholes(wholes.xy), shorts_of_wholes(wholes.zw));
}
#else
float4 wholes_of_bytes(uint word)
{
    return as_float4(CONVERT(uint4, as_uchar4(word)) | WHOLE_BITS);
}

uint bytes_of_wholes(float4 wholes)
{
    return as_uint(CONVERT(uchar4, as_uint4(wholes) & 255u));
}

float4 wholes_of_four_shorts(uint2 words)
{
    return as_float4(CONVERT(uint4, as_ushort4(words)) | WHOLE_BITS);
}

uint2 four_shorts_of_wholes(float4 wholes)
{
    return as_uint2(CONVERT(ushort4, as_uint4(wholes) & 65535u));
}
#endif
