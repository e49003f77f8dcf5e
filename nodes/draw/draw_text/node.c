/* The host sets the text in pieces, once a plan. The device puts them together around the number,
 * as a small label, and paints that over the image. */
#include "plan.h"
#include "typeset.h"

#include <string.h>

#define PLACEHOLDER "{}"

/* As in kernel.cl. The characters of a number come first, then the text before the number, the rest
 * of its line, and the lines below. */
static const char characters[] = "0123456789-.naif";
enum { BEFORE = sizeof(characters) - 1, AFTER, BELOW, PIECE_COUNT };
enum { LONGEST_NUMBER = 28 };

/* The Piece of kernel.cl. */
struct device_piece {
    struct box box;
    int32_t x, y, first_byte, unused;
};

static void cut_text(const char *text, struct piece *pieces)
{
    const char *number = strstr(text, PLACEHOLDER);
    pieces[BEFORE] = (struct piece){
        .text = text, .length = (int32_t)(number ? (size_t)(number - text) : strlen(text))};
    if (!number)
        return;
    for (int i = 0; i < BEFORE; i++)
        pieces[i] = (struct piece){.text = &characters[i], .length = 1};
    const char *after = number + strlen(PLACEHOLDER);
    const char *below = after + strcspn(after, "\n");
    pieces[AFTER] = (struct piece){.text = after, .length = (int32_t)(below - after)};
    pieces[BELOW] = (struct piece){.text = below, .length = (int32_t)strlen(below)};
}

/* Has room for the ink, whatever the number is. */
static struct box label_box(const struct piece *pieces)
{
    int32_t widest = 0;
    for (int i = 0; i < BEFORE; i++)
        widest = pieces[i].x > widest ? pieces[i].x : widest;
    struct box label = join_boxes((struct box){0, 0, 1, 1}, pieces[BEFORE].box);
    for (int i = 0; i < PIECE_COUNT; i++) {
        struct box box = pieces[i].box;
        if (i == BEFORE || !box_area(box))
            continue;
        box.top += pieces[BEFORE].y;
        box.bottom += pieces[BEFORE].y;
        box.right += i == BELOW ? 0 : pieces[BEFORE].x + LONGEST_NUMBER * widest;
        label = join_boxes(label, box);
    }
    return label;
}

static void plan_tables(ph_node *node, const struct piece *pieces)
{
    struct device_piece table[PIECE_COUNT];
    size_t bytes = 0;
    for (int i = 0; i < PIECE_COUNT; i++) {
        table[i] =
            (struct device_piece){pieces[i].box, pieces[i].x, pieces[i].y, (int32_t)bytes, 0};
        bytes += box_area(pieces[i].box);
    }
    /* A table may not be empty. */
    uint8_t *ink = ph_allocate(node, bytes + 1);
    for (int i = 0; i < PIECE_COUNT; i++)
        memcpy(ink + table[i].first_byte, pieces[i].ink, box_area(pieces[i].box));
    ph_table(node, "pieces", table, sizeof(table));
    ph_table(node, "ink", ink, bytes + 1);
}

static void plan(ph_node *node)
{
    struct piece pieces[PIECE_COUNT] = {0};
    cut_text(ph_text(node, "text"), pieces);
    typeset(node, ph_text(node, "font"), ph_int(node, "size"), pieces, PIECE_COUNT);
    plan_tables(node, pieces);

    const struct box box = label_box(pieces);
    const ph_shape label = ph_image(PH_FORMAT_R8, box.right - box.left, box.bottom - box.top);
    ph_resource *corner = ph_constant(node, PH_TYPE_VEC2, (double[]){box.left, box.top});
    ph_scratch(node, "label", label);
    ph_launch(node, &(ph_kernel_pass){
                        .kernel = "compose_label",
                        .grid = {label.width, label.height},
                        .bind = {{"corner", corner}},
                    });

    /* The label is made again only when the number changes. */
    ph_next_stage(node);
    launch_quads(node, (ph_kernel_pass){
                           .kernel = "paint_label",
                           .bind = {{"corner", corner}},
                       });
}

PH_MODULE(.plan = plan)
