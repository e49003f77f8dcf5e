#include "constants.h"
#include "draw/batch.cl"
#include "text/spelling.cl"

/* `number` is what the field gives. */
Label label_for(LIST_RECORD item, float number, int name_count, int decimals)
{
#if SHOWS_CLASS && defined(LIST_HAS_CLASS)
    number = item.class;
#endif
    const bool is_whole = number == floor(number);
    const bool has_name = is_whole && number >= 0 && number < name_count;
    Label label = {has_name ? FIRST_NAME + (int)number : 0, spell(number, is_whole ? 0 : decimals)};
#if SHOWS_ID && defined(LIST_HAS_ID)
    /* In a long show, ids outgrow what a float holds exactly. */
    if (number >= 0x1p24f)
        label.number = spell_whole(item.id);
#endif
    return label;
}

int width_of(Label label, global const Piece *pieces)
{
    if (label.name)
        return pieces[label.name].end_x;
    int width = 0;
    for (int i = 0; i < label.number.length; i++)
        width += pieces[label.number.pieces[i]].end_x;
    return width;
}

/* `margins` reach from the pen's path to the box's left, top, right and bottom. */
kernel void list_labels(const List list, List strokes, global Label *labels,
                        global const Piece *pieces, int4 margins, int name_count, int decimals,
                        float2 offset, float2 anchor)
{
    const int count = begin_strokes(strokes, *list.count);
    for (int i = get_global_id(0); i < count; i += get_global_size(0)) {
        const LIST_RECORD item = list.items[i];
        const Label label = label_for(item, FIELD(item, i), name_count, decimals);
        const int width = width_of(label, pieces);
        const float2 size = convert_float2(margins.xy + margins.zw + (int2)(width, 0));
        /* Whole pixels keep the letters sharp. */
        const float2 corner = floor(place_of(item) + offset - anchor * (size - 1) + 0.5f);
        labels[i] = label;
        strokes.items[i] = width > 0 && all(fabs(corner) < 1e6f)
                               ? box_stroke((float4)(corner, size), 0, FILLED)
                               : no_stroke();
    }
}

int4 ink_of_four(Piece piece, global const uchar *ink, int2 place)
{
    if (place.x + 3 < piece.box.left || place.x >= piece.box.right)
        return 0;
    return (int4)(ink_at(piece, ink, place), ink_at(piece, ink, place + (int2)(1, 0)),
                  ink_at(piece, ink, place + (int2)(2, 0)),
                  ink_at(piece, ink, place + (int2)(3, 0)));
}

/* Of four pixels from `place` on, which is from where the label's pen started. */
float4 text_coverage(global const Label *label, global const Piece *pieces, global const uchar *ink,
                     int2 place)
{
    int4 sum = 0;
    for (int i = label->name ? 0 : label->number.length - 1; i >= 0; i--) {
        const Piece piece = pieces[label->name ? label->name : label->number.pieces[i]];
        sum += ink_of_four(piece, ink, place);
        place.x -= piece.end_x;
    }
    return fmin(convert_float4(sum) / 255, 1.0f);
}

kernel void draw_labels(Source input, const List strokes, global const uint *bands,
                        global const Label *labels, global const Piece *pieces,
                        global const uchar *ink, int4 margins, float4 color, float4 background,
                        Sink output)
{
    local Batch batch;
    const int x = get_global_id(0) * 4;
    const int y = get_global_id(1);
    Quad pixels = quad_of(0);
    if (is_inside(output, x, y))
        pixels = fetch_quad(input, x, y);

    const int count = *strokes.count;
    for (int first = 0; first * 32 < count; first += DRAW_GROUP) {
        share_batch(&batch, strokes_in_tile(strokes, bands, first + place_in_group()));
        FOR_BATCH (index, batch, first) {
            const Stroke box = strokes.items[index];
            if (y < box.start.y || y > box.end.y || x + 3 < box.start.x || x > box.end.x)
                continue;
            const int2 place = (int2)(x, y) - convert_int2_rtp(box.start) - margins.xy;
            const Quad text = quad_from_greys(text_coverage(&labels[index], pieces, ink, place));
            FOR_PIXELS (i, 4)
                if (x + i > box.start.x && x + i < box.end.x)
                    pixels.at[i] = paint(paint(pixels.at[i], background, 1, OUTPUT_FORMAT), color,
                                         text.at[i].x, OUTPUT_FORMAT);
        }
    }
    if (is_inside(output, x, y))
        emit_quad(output, x, y, pixels);
}
