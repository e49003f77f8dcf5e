/* Reading and writing pixels in any format. Positions must be inside the image. */
#include "level.cl"
#include "port.cl"
#include "types.cl"

/* HAS_ODD_IMAGES says whether the program meets ragged rows or a format that only ports have. The
 * compiler would find out itself, but only after inlining all of that code at every access. */
#define IS_RAGGED(image) (HAS_ODD_IMAGES && (image).is_ragged)

/* Four channels as one `Word`. An application's rows may be aligned no further than one channel. */
#define LOAD4(Channel, Word, image, x, y)                                                          \
    (IS_RAGGED(image) ? as_##Word(vload4(x, ROW(Channel, image, y))) : ROW(Word, image, y)[x])
#define STORE4(Channel, Word, image, x, y, value)                                                  \
    (IS_RAGGED(image) ? vstore4(as_##Channel##4(value), x, ROW(Channel, image, y))                 \
                      : (void)(ROW(Word, image, y)[x] = (value)))

float4 read_pixel(Image image, int x, int y)
{
    switch (image.stored_format) {
    case FORMAT_R8: return pixel_from_float(from_levels(ROW(uchar, image, y)[x], 255).x);
    case FORMAT_R16: return pixel_from_float(from_levels(ROW(ushort, image, y)[x], 65535).x);
    case FORMAT_R32F: return pixel_from_float(ROW(float, image, y)[x]);
    case FORMAT_R32I: return pixel_from_float(ROW(int, image, y)[x]);
    case FORMAT_RG32F:
        return pixel_from_float2(IS_RAGGED(image) ? vload2(x, ROW(float, image, y))
                                                  : ROW(float2, image, y)[x]);
    case FORMAT_RGBA8: return unpack_bytes(LOAD4(uchar, uint, image, x, y));
    case FORMAT_BGRA8: return unpack_bytes(LOAD4(uchar, uint, image, x, y)).zyxw;
    case FORMAT_RGBA16: return unpack_shorts(LOAD4(ushort, uint2, image, x, y));
    case FORMAT_RGBA16F: return vload_half4(x, ROW(half, image, y));
    case FORMAT_RGBA32F: return LOAD4(float, float4, image, x, y);
    default: return HAS_ODD_IMAGES ? read_port_pixel(image, x, y) : 0;
    }
}

void write_pixel(Image image, int x, int y, float4 pixel)
{
    const uchar4 bytes = convert_uchar4(to_levels(pixel, 255));
    switch (image.stored_format) {
    case FORMAT_R8: ROW(uchar, image, y)[x] = bytes.x; break;
    case FORMAT_R16: ROW(ushort, image, y)[x] = to_levels(pixel, 65535).x; break;
    case FORMAT_R32F: ROW(float, image, y)[x] = pixel.x; break;
    case FORMAT_R32I: ROW(int, image, y)[x] = convert_int_sat_rte(pixel.x); break;
    case FORMAT_RG32F:
        if (IS_RAGGED(image))
            vstore2(pixel.xy, x, ROW(float, image, y));
        else
            ROW(float2, image, y)[x] = pixel.xy;
        break;
    case FORMAT_RGBA8: STORE4(uchar, uint, image, x, y, pack_bytes(pixel)); break;
    case FORMAT_BGRA8: STORE4(uchar, uint, image, x, y, pack_bytes(pixel.zyxw)); break;
    case FORMAT_RGBA16: STORE4(ushort, uint2, image, x, y, pack_shorts(pixel)); break;
    case FORMAT_RGBA16F: vstore_half4_rte(pixel, x, ROW(half, image, y)); break;
    case FORMAT_RGBA32F: STORE4(float, float4, image, x, y, pixel); break;
    case FORMAT_RGB8: vstore3(bytes.xyz, x, ROW(uchar, image, y)); break;
    case FORMAT_BGR8: vstore3(bytes.zyx, x, ROW(uchar, image, y)); break;
    }
}

Quad quad_from_greys(float4 greys)
{
    const Quad quad = {{pixel_from_float(greys.x), pixel_from_float(greys.y),
                        pixel_from_float(greys.z), pixel_from_float(greys.w)}};
    return quad;
}

float4 greys_of(Quad quad)
{
    return (float4)(quad.at[0].x, quad.at[1].x, quad.at[2].x, quad.at[3].x);
}

#define FOR_PIXELS(i, count) UNROLL for (int i = 0; i < 4; i++) if (i < (count))

/* `count` is 1, or 4 with an `x` that is a multiple of 4. Pixels past the right edge are garbage
 * when read, and are dropped when written. */
Quad read_pixels(Image image, int x, int y, int count)
{
    const int wide = count == 4 && !IS_RAGGED(image) ? image.stored_format : 0;
    if (wide == FORMAT_R8)
        return quad_from_greys(unpack_bytes(ROW(uint, image, y)[x >> 2]));
    if (wide == FORMAT_R16)
        return quad_from_greys(unpack_shorts(ROW(uint2, image, y)[x >> 2]));
    if (wide == FORMAT_R32F)
        return quad_from_greys(ROW(float4, image, y)[x >> 2]);
    if (wide == FORMAT_RGBA8) {
        const uint4 words = ROW(uint4, image, y)[x >> 2];
        const Quad quad = {{unpack_bytes(words.x), unpack_bytes(words.y), unpack_bytes(words.z),
                            unpack_bytes(words.w)}};
        return quad;
    }
    Quad quad = quad_of(0);
    FOR_PIXELS (i, count)
        quad.at[i] = read_pixel(image, i ? min(x + i, image.width - 1) : x, y);
    return quad;
}

void write_pixels(Image image, int x, int y, int count, Quad quad)
{
    const int wide = count == 4 && !IS_RAGGED(image) ? image.stored_format : 0;
    global uint4 *words = ROW(uint4, image, y);
    if (wide == FORMAT_R8) {
        ROW(uint, image, y)[x >> 2] = pack_bytes(greys_of(quad));
    } else if (wide == FORMAT_R16) {
        ROW(uint2, image, y)[x >> 2] = pack_shorts(greys_of(quad));
    } else if (wide == FORMAT_R32F) {
        words[x >> 2] = as_uint4(greys_of(quad));
    } else if (wide == FORMAT_RGBA8) {
        words[x >> 2] = (uint4)(pack_bytes(quad.at[0]), pack_bytes(quad.at[1]),
                                pack_bytes(quad.at[2]), pack_bytes(quad.at[3]));
    } else if (wide == FORMAT_RGBA16) {
        FOR_PIXELS (pair, 2)
            if (x + 2 * pair < image.width)
                words[x / 2 + pair] =
                    (uint4)(pack_shorts(quad.at[2 * pair]), pack_shorts(quad.at[2 * pair + 1]));
    } else {
        FOR_PIXELS (i, count)
            if (i == 0 || x + i < image.width)
                write_pixel(image, x + i, y, quad.at[i]);
    }
}

/* Hardware rounds in its own way, so both directions go through as_stored(). */
Quad read_texture(read_only image2d_t texture, Image image, int x, int y, int count)
{
    const sampler_t nearest =
        CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
    Quad quad = quad_of(0);
    FOR_PIXELS (i, count)
        quad.at[i] =
            as_stored(image.format, read_imagef(texture, nearest, image.origin + (int2)(x + i, y)));
    return quad;
}

void write_texture(write_only image2d_t texture, Image image, int x, int y, int count, Quad quad)
{
    FOR_PIXELS (i, count)
        if (i == 0 || x + i < image.width)
            write_imagef(texture, image.origin + (int2)(x + i, y),
                         as_stored(image.format, quad.at[i]));
}

/* Other nodes' work may be fused into these, so they can stand only in the body of the kernel
 * whose parameter they name, and a kernel emits each pixel exactly once. */
#define fetch(source, x, y) (source##_fetch(x, y, 1, quad_of(0)).at[0])
#define fetch_quad(source, x, y) source##_fetch(x, y, 4, quad_of(0))
#define emit(sink, x, y, pixel) ((void)sink##_emit(x, y, 1, quad_of(pixel)))
#define emit_quad(sink, x, y, quad) ((void)sink##_emit(x, y, 4, quad))
