#include "constants.h"
#include "paint.cl"
#include "sample.cl"

/* Pieces, from the last character to the first. */
typedef struct {
    uchar pieces[LONGEST_NUMBER];
    int length;
} Spelling;

void prepend(Spelling *spelling, int piece)
{
    spelling->pieces[spelling->length++] = piece;
}

void prepend_digits(Spelling *spelling, ulong number, int at_least)
{
    for (int i = 0; i < at_least || number; i++, number /= 10)
        prepend(spelling, number % 10);
}

/* As printf's %.*f, but with no minus before a zero. */
Spelling spell(float value, int decimals)
{
    Spelling spelling = {{0}, 0};
    const float size = fabs(value);
    bool is_zero = false;
    if (size < 0x1p64f) {
        uint unit = 1;
        for (int i = 0; i < decimals; i++)
            unit *= 10;
        const uint fraction = rint((size - floor(size)) * unit);
        const ulong whole = decimals ? (ulong)size + fraction / unit : (ulong)rint(size);
        prepend_digits(&spelling, fraction % unit, decimals);
        if (decimals)
            prepend(&spelling, POINT);
        prepend_digits(&spelling, whole, 1);
        is_zero = !whole && !fraction;
    } else {
        prepend(&spelling, isnan(value) ? LETTER_N : LETTER_F);
        prepend(&spelling, isnan(value) ? LETTER_A : LETTER_N);
        prepend(&spelling, isnan(value) ? LETTER_N : LETTER_I);
    }
    if (value < 0 && !is_zero)
        prepend(&spelling, MINUS);
    return spelling;
}

/* `place` is from where the piece's pen started. */
int ink_at(Piece piece, global const uchar *ink, int2 place)
{
    const Box box = piece.box;
    if (place.x < box.left || place.y < box.top || place.x >= box.right || place.y >= box.bottom)
        return 0;
    return ink[piece.first_byte + (place.y - box.top) * (box.right - box.left) + place.x -
               box.left];
}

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
