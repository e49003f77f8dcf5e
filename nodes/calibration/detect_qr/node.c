#include "base/os.h"

#include <pinhole/node.h>

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <zbar.h>

enum { CORNERS = 4 };
enum { TEXT, CODES, FOUND };

struct qr_code {
    float centre[2];
    float corners[CORNERS][2];
    int32_t start, length;
};

struct scanner {
    zbar_image_scanner_t *scanner;
    zbar_image_t *image;
};

/* Most codes hold UTF-8 without saying so, and ZBar's guess at the encoding garbles that. So it is
 * asked to guess only for those that turn out not to. */
struct reader {
    struct scanner for_bytes, for_guess;
    uint8_t *pixels; /* with no gaps between the rows */
};

/* ZBar finds dark codes. It can try the negative by itself, but does so only if it has found
 * nothing. So each frame is read as it is, and meanwhile as its negative. */
enum { POSITIVE, NEGATIVE, READERS };

static bool open_scanner(struct scanner *own, bool keeps_bytes, const uint8_t *pixels,
                         ph_shape size)
{
    own->scanner = zbar_image_scanner_create();
    own->image = zbar_image_create();
    if (!own->scanner || !own->image)
        return false;
    zbar_image_scanner_set_config(own->scanner, ZBAR_NONE, ZBAR_CFG_ENABLE, 0);
    zbar_image_scanner_set_config(own->scanner, ZBAR_QRCODE, ZBAR_CFG_ENABLE, 1);
    zbar_image_scanner_set_config(own->scanner, ZBAR_QRCODE, ZBAR_CFG_BINARY, keeps_bytes);
    zbar_image_set_format(own->image, zbar_fourcc('Y', '8', '0', '0'));
    zbar_image_set_size(own->image, size.width, size.height);
    zbar_image_set_data(own->image, pixels, (unsigned long)size.width * size.height, NULL);
    return true;
}

static void close_scanner(const struct scanner *own)
{
    if (own->image)
        zbar_image_destroy(own->image);
    if (own->scanner)
        zbar_image_scanner_destroy(own->scanner);
}

static bool open_reader(struct reader *reader, ph_shape size)
{
    reader->pixels = malloc((size_t)size.width * size.height);
    return reader->pixels && open_scanner(&reader->for_bytes, true, reader->pixels, size) &&
           open_scanner(&reader->for_guess, false, reader->pixels, size);
}

static const char *prepare(const ph_call *call)
{
    const ph_shape size = call->reads[0].shape;
    struct reader *readers = *call->instance = calloc(READERS, sizeof(*readers));
    return readers && open_reader(&readers[POSITIVE], size) && open_reader(&readers[NEGATIVE], size)
               ? NULL
               : "out of memory";
}

static void release(void *instance)
{
    struct reader *readers = instance;
    for (int i = 0; i < READERS; i++) {
        close_scanner(&readers[i].for_bytes);
        close_scanner(&readers[i].for_guess);
        free(readers[i].pixels);
    }
    free(readers);
}

static const zbar_symbol_t *scan(const struct scanner *own)
{
    zbar_scan_image(own->scanner, own->image);
    return zbar_image_first_symbol(own->image);
}

struct check {
    struct arena arena;
    const char *text;
    bool is_utf8;
};

static void check_text(void *argument)
{
    struct check *check = argument;
    check->is_utf8 = os_is_utf8(&check->arena, check->text);
}

static bool is_utf8(const char *text)
{
    struct check check = {.text = text};
    arena_try(&check.arena, check_text, &check);
    arena_free(&check.arena);
    return check.is_utf8;
}

/* It ends at a zero byte, if the code holds one. */
static const char *text_of(const struct reader *reader, const zbar_symbol_t *symbol)
{
    if (is_utf8(zbar_symbol_get_data(symbol)))
        return zbar_symbol_get_data(symbol);
    for (const zbar_symbol_t *twin = scan(&reader->for_guess); twin; twin = zbar_symbol_next(twin))
        if (zbar_symbol_get_loc_x(twin, 0) == zbar_symbol_get_loc_x(symbol, 0) &&
            zbar_symbol_get_loc_y(twin, 0) == zbar_symbol_get_loc_y(symbol, 0))
            return zbar_symbol_get_data(twin);
    return "";
}

/* ZBar goes round anticlockwise, and counts from the first pixel's corner. */
static struct qr_code place_of(const zbar_symbol_t *symbol)
{
    struct qr_code code = {0};
    for (int i = 0; i < CORNERS; i++) {
        code.corners[i][0] = (float)zbar_symbol_get_loc_x(symbol, (CORNERS - i) % CORNERS) - 0.5F;
        code.corners[i][1] = (float)zbar_symbol_get_loc_y(symbol, (CORNERS - i) % CORNERS) - 0.5F;
        code.centre[0] += code.corners[i][0] / CORNERS;
        code.centre[1] += code.corners[i][1] / CORNERS;
    }
    return code;
}

static void add_code(const ph_argument *writes, struct qr_code code, const char *own_text)
{
    char *text = writes[TEXT].data;
    int32_t *count = writes[CODES].count;
    code.start = (int32_t)strlen(text) + (*count > 0);
    code.length = (int32_t)strlen(own_text);
    count[1]++;
    if (*count == writes[CODES].shape.height ||
        code.start + code.length >= writes[TEXT].shape.height)
        return;
    if (*count)
        text[code.start - 1] = '\n';
    memcpy(text + code.start, own_text, code.length + 1);
    ((struct qr_code *)writes[CODES].data)[(*count)++] = code;
}

static void add_codes(const struct reader *reader, const ph_argument *writes)
{
    for (const zbar_symbol_t *it = zbar_image_first_symbol(reader->for_bytes.image); it;
         it = zbar_symbol_next(it))
        if (zbar_symbol_get_type(it) == ZBAR_QRCODE && zbar_symbol_get_loc_size(it) >= CORNERS)
            add_code(writes, place_of(it), text_of(reader, it));
}

static void take_pixels(const struct reader *readers, const ph_argument *input)
{
    const size_t width = input->shape.width;
    for (int64_t y = 0; y < input->shape.height; y++)
        memcpy(readers[POSITIVE].pixels + y * width,
               (const uint8_t *)input->data + y * input->stride, width);
    const uint8_t *positive = readers[POSITIVE].pixels;
    uint8_t *negative = readers[NEGATIVE].pixels;
    for (size_t i = 0, count = width * input->shape.height; i < count; i++)
        negative[i] = UINT8_MAX - positive[i];
}

static void *scan_aside(void *scanner)
{
    scan(scanner);
    return NULL;
}

static const char *read_codes(const ph_call *call)
{
    struct reader *readers = *call->instance;
    pthread_t thread;
    take_pixels(readers, &call->reads[0]);
    const bool is_aside =
        pthread_create(&thread, NULL, scan_aside, &readers[NEGATIVE].for_bytes) == 0;
    scan(&readers[POSITIVE].for_bytes);
    if (is_aside)
        pthread_join(thread, NULL);
    else
        scan(&readers[NEGATIVE].for_bytes);

    int32_t *count = call->writes[CODES].count;
    count[0] = count[1] = 0;
    *(char *)call->writes[TEXT].data = '\0';
    for (int i = 0; i < READERS; i++)
        add_codes(&readers[i], call->writes);
    *(int32_t *)call->writes[FOUND].data = *count > 0;
    return NULL;
}

static void plan(ph_node *node)
{
    ph_call_deferred(node, &(ph_function_pass){
                               .name = "read codes",
                               .run = read_codes,
                               .prepare = prepare,
                               .release = release,
                               .reads = {ph_pin(node, "input")},
                               .writes = {[TEXT] = ph_pin(node, "text"),
                                          [CODES] = ph_pin(node, "codes"),
                                          [FOUND] = ph_pin(node, "found")},
                           });
}

PH_MODULE(.plan = plan)
