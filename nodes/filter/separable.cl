/* What filters share that go along the rows and then down the columns, at any radius with one
 * program. The two are box.cl and weighted.cl. */
#ifndef SEPARABLE_CL
#define SEPARABLE_CL

#include "tile.cl"

#define MAX_REACH 256

/* As in separable.h. Each work-item makes several results, which share their loads. */
#define ROW_GROUP 128
#define COLUMN_GROUP 16 /* each way */
#define COLUMN_RUN 8

/* A Value is one pixel. A cell is a float4: one pixel, or four grey ones side by side. */
#if INPUT_CHANNELS == 1
typedef float Value;
#define VALUE_OF(pixel) (pixel).x
#define PIXEL_OF pixel_from_float
#define CELL_WIDTH 4
#define EMIT_CELL(sink, x, y, cell) emit_quad(sink, x, y, quad_from_greys(cell))
#else
typedef float4 Value;
#define VALUE_OF(pixel) (pixel)
#define PIXEL_OF pixel_from_float4
#define CELL_WIDTH 1
#define EMIT_CELL(sink, x, y, cell) emit(sink, x, y, cell)
#endif

#define ROW_QUADS (ROW_GROUP + 2 * MAX_REACH / 4)

/* Fills `Value tile[4][ROW_QUADS]` with the group's piece of a row and `margin` quads each side.
 * A pixel's place in its quad comes first, so that neighbouring work-items use different banks. */
#define LOAD_ROW(tile, source, margin, border)                                                     \
    FOR_SHARE (quad, ROW_GROUP + 2 * (margin)) {                                                   \
        const int left = 4 * ((int)get_group_id(0) * ROW_GROUP + quad - (margin));                 \
        if (left >= source.width + 4 * (margin))                                                   \
            break;                                                                                 \
        FETCH_BORDERED_QUAD(pixels, source, left, (int)get_global_id(1), border)                   \
        FOR_PIXELS (i, 4)                                                                          \
            tile[i][quad] = VALUE_OF(pixels.at[i]);                                                \
    }

/* write_pixels() for a quad, with half as many stores where a pixel is 8 bytes. */
void write_row_quad(Image rows, int x, int y, Quad pixels)
{
    if (rows.format != FORMAT_RGBA16) {
        write_pixels(rows, x, y, 4, pixels);
        return;
    }
    global uint4 *pairs = ROW(uint4, rows, y) + x / 2;
    FOR_RUN (i, 2)
        if (x + 2 * i < rows.width)
            pairs[i] = (uint4)(as_uint2(pack_shorts(pixels.at[2 * i])),
                               as_uint2(pack_shorts(pixels.at[2 * i + 1])));
}

/* A loop may read a few lines more than it needs. */
#define LINE_COUNT(reach) (COLUMN_GROUP * COLUMN_RUN + 2 * (reach) + COLUMN_RUN)

/* Lists the rows that a group reads, so that no branch for the border stands between the loads.
 * Returns the entry for `reach` rows above the work-item's first. Valid after a barrier. */
local const int *list_lines(local int *lines, Image image, int reach, int border)
{
    const int top = (int)get_group_id(1) * COLUMN_GROUP * COLUMN_RUN - reach;
    FOR_SHARE (line, LINE_COUNT(reach))
        lines[line] = border_index(top + line, image.height, border);
    return lines + get_local_id(1) * COLUMN_RUN;
}

float4 read_cell(Image image, int x, int line)
{
    const Quad pixels = read_pixels(image, x, max(line, 0), CELL_WIDTH);
    return line < 0 ? (float4)(0) : CELL_WIDTH == 4 ? greys_of(pixels) : pixels.at[0];
}

#endif
