#include "paint.cl"
#include "sample.cl"
#include "text/spelling.cl"

kernel void compose_label(global const Piece *pieces, global const uchar *ink, int2 corner,
                          float value, int decimals, Image label)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (!is_inside(label, x, y))
        return;
    int2 place = corner + (int2)(x, y);
    int sum = ink_at(pieces[BEFORE], ink, place);
    place.y -= pieces[BEFORE].end_y;
    sum += ink_at(pieces[BELOW], ink, place);
    place.x -= pieces[BEFORE].end_x;

    const Spelling number = spell(value, decimals);
    for (int i = number.length - 1; i >= 0; i--) {
        const Piece character = pieces[number.pieces[i]];
        sum += ink_at(character, ink, place);
        place.x -= character.end_x;
    }
    ROW(uchar, label, y)[x] = convert_uchar_sat(sum + ink_at(pieces[AFTER], ink, place));
}

kernel void paint_label(Source input, const Image label, int2 corner, float2 position, float4 color,
                        Sink output)
{
    const int x = get_global_id(0) * 4;
    const int y = get_global_id(1);
    if (!is_inside(output, x, y))
        return;
    /* Whole pixels keep the letters sharp. */
    const int2 place = (int2)(x, y) - convert_int2_rte(tame_position(position)) - corner;
    Quad pixels = fetch_quad(input, x, y);
    FOR_PIXELS (i, 4)
        if (is_inside(label, place.x + i, place.y))
            pixels.at[i] = paint(pixels.at[i], color, read_pixel(label, place.x + i, place.y).x,
                                 OUTPUT_FORMAT);
    emit_quad(output, x, y, pixels);
}
