#include "cli/io/npy.h"

#include "base/os.h"
#include "cli/io/pixels.h"
#include "cli/status.h"

#include <stdlib.h>
#include <string.h>

#define MAGIC "\x93NUMPY"
enum { MAX_HEADER = 4096, HEADER_ALIGNMENT = 64, AXES = 4 };
enum { FRAME, ROW, COLUMN, CHANNEL };

static const char *const scalar_codes[] = {"u1", "u2", "i4", "f2", "f4", "f8"};

struct array {
    const char *path;
    char kind; /* b, u, i, f or c */
    int item_bytes;
    bool is_big_endian, is_fortran;
    int rank;
    int64_t sizes[AXES], steps[AXES]; /* by FRAME, ROW, COLUMN, CHANNEL; steps in items */
    int64_t items;
};

static const char *value_of(const char *header, const char *key)
{
    const char *at = strstr(header, key);
    at = at ? strchr(at, ':') : NULL;
    return at ? at + 1 + strspn(at + 1, " ") : "";
}

static ph_status parse_shape(const char *text, struct array *array)
{
    int64_t sizes[AXES] = {0};
    array->items = 1;
    for (char *end = (char *)text; *end == '(' || *end == ',';) {
        const char *start = end + 1;
        const int64_t size = strtoll(start, &end, 10);
        if (end == start)
            break;
        if (*end != ',' && *end != ')')
            return INVALID("%s: its header is damaged", array->path);
        if (array->rank == AXES || size < 1 || size > INT32_MAX ||
            (array->items *= size) > INT32_MAX)
            return INVALID("%s: the array must have 1 to 4 dimensions, and be neither empty nor "
                           "past the limit of 2 GiB",
                           array->path);
        sizes[array->rank++] = size;
    }
    if (array->rank == 0)
        return INVALID("%s: it holds one number, not an array", array->path);
    const int first = array->rank == AXES ? FRAME : array->rank == 1 ? COLUMN : ROW;
    int64_t step = 1;
    for (int axis = 0; axis < AXES; axis++)
        array->sizes[axis] = 1;
    for (int i = 0; i < array->rank; i++) {
        const int index = array->is_fortran ? i : array->rank - 1 - i;
        array->sizes[first + index] = sizes[index];
        array->steps[first + index] = step;
        step *= sizes[index];
    }
    return PH_OK;
}

static ph_status read_header(FILE *file, struct array *array)
{
    uint8_t start[12] = {0};
    char header[MAX_HEADER + 1] = "";
    if (fread(start, 10, 1, file) != 1 || memcmp(start, MAGIC, strlen(MAGIC)) != 0 ||
        (start[6] > 1 && fread(start + 10, 2, 1, file) != 1))
        return INVALID("%s: not a .npy file; write one with numpy.save()", array->path);
    const size_t length = start[8] | start[9] << 8;
    if (start[10] || start[11] || length > MAX_HEADER || fread(header, length, 1, file) != 1)
        return INVALID("%s: its header is damaged", array->path);

    const char *type = value_of(header, "'descr'");
    if (strlen(type) < 4 || type[0] != '\'' || !strchr("buifc", type[2]))
        return INVALID("%s: the array must hold plain numbers", array->path);
    array->is_big_endian = type[1] == '>';
    array->kind = type[2];
    array->item_bytes = (int)strtol(type + 3, NULL, 10);
    array->is_fortran = *value_of(header, "'fortran_order'") == 'T';
    const int part = array->item_bytes / (array->kind == 'c' ? 2 : 1);
    if ((part != 1 && part != 2 && part != 4 && part != 8) ||
        (part == 1 && strchr("fc", array->kind)))
        return INVALID("%s: numbers of %d bytes cannot be read", array->path, array->item_bytes);
    return parse_shape(value_of(header, "'shape'"), array);
}

static ph_format choose_format(const struct array *array, ph_type type)
{
    const int64_t channels = array->sizes[CHANNEL];
    const bool is_float = array->kind == 'f';
    const bool is_byte = array->item_bytes == 1 && array->kind != 'i';
    const bool is_short = array->item_bytes == 2 && array->kind == 'u';
    if (type == PH_TYPE_MATRIX && channels == 1 && array->kind == 'c')
        return array->item_bytes == 8 ? PH_FORMAT_C32 : PH_FORMAT_C64;
    if (type == PH_TYPE_MATRIX && channels == 1)
        return is_byte                              ? PH_FORMAT_U8
               : is_float && array->item_bytes == 8 ? PH_FORMAT_F64
                                                    : PH_FORMAT_F32;
    if (type != PH_TYPE_IMAGE || array->kind == 'c' || channels > 4)
        return PH_FORMAT_NONE;
    if (channels == 1)
        return is_byte    ? PH_FORMAT_R8
               : is_short ? PH_FORMAT_R16
               : is_float ? PH_FORMAT_R32F
                          : PH_FORMAT_R32I;
    if (channels == 2)
        return is_float ? PH_FORMAT_RG32F : PH_FORMAT_NONE;
    if (is_float)
        return array->item_bytes == 2 ? PH_FORMAT_RGBA16F : PH_FORMAT_RGBA32F;
    return is_byte ? PH_FORMAT_RGBA8 : is_short ? PH_FORMAT_RGBA16 : PH_FORMAT_NONE;
}

/* Copies one real number of `bytes`, converting it only if the two kinds differ. False
 * if it is a whole number that a label cannot hold. */
static bool convert(const struct array *array, const uint8_t *from, int bytes, enum scalar scalar,
                    void *to)
{
    union {
        uint8_t bytes[8];
        uint64_t whole;
    } item = {0};
    for (int i = 0; i < bytes; i++)
        item.bytes[i] = from[array->is_big_endian ? bytes - 1 - i : i];
    const bool is_float = array->kind == 'f' || array->kind == 'c';
    if (bytes == scalar_bytes(scalar) && is_float == (scalar >= SCALAR_F16)) {
        item.bytes[0] = array->kind == 'b' && item.bytes[0] ? UINT8_MAX : item.bytes[0];
        memcpy(to, item.bytes, bytes);
        return scalar != SCALAR_I32 || array->kind == 'i' || item.whole <= INT32_MAX;
    }
    const int unused = 64 - 8 * bytes;
    const int64_t whole =
        array->kind == 'i' ? (int64_t)(item.whole << unused) >> unused : (int64_t)item.whole;
    if (is_float)
        *(float *)to = (float)scalar_load(bytes == 2 ? SCALAR_F16 : SCALAR_F64, &item);
    else if (scalar == SCALAR_I32)
        *(int32_t *)to = (int32_t)whole;
    else
        *(float *)to = array->kind == 'i' ? (float)whole : (float)item.whole;
    return scalar != SCALAR_I32 ||
           (whole <= INT32_MAX && whole >= (array->kind == 'i' ? INT32_MIN : 0));
}

static ph_status rearrange(const struct array *array, const uint8_t *items, ph_format format,
                           uint8_t *to)
{
    static const uint64_t opaque[] = {UINT8_MAX, UINT16_MAX, 0, 0x3C00, 0x3F800000};
    const enum scalar scalar = scalar_of(format);
    const int channels = channels_of(format);
    const int part = array->item_bytes / (array->kind == 'c' ? 2 : 1);
    const int64_t channel_step = array->kind == 'c' ? part : array->steps[CHANNEL] * part;
    const int64_t pixels = array->sizes[FRAME] * array->sizes[ROW] * array->sizes[COLUMN];
    for (int64_t pixel = 0; pixel < pixels; pixel++) {
        const int64_t row = pixel / array->sizes[COLUMN];
        const int64_t index = row / array->sizes[ROW] * array->steps[FRAME] +
                              row % array->sizes[ROW] * array->steps[ROW] +
                              pixel % array->sizes[COLUMN] * array->steps[COLUMN];
        for (int channel = 0; channel < channels; channel++, to += scalar_bytes(scalar)) {
            if (channel == 3 && array->sizes[CHANNEL] == 3)
                memcpy(to, &opaque[scalar], scalar_bytes(scalar));
            else if (!convert(array, items + index * array->item_bytes + channel * channel_step,
                              part, scalar, to))
                return INVALID(
                    "%s: row %lld has a whole number that 32 bits cannot hold; save floats",
                    array->path, (long long)row);
        }
    }
    return PH_OK;
}

static void close_file(void *file)
{
    fclose(file);
}

static bool holds(FILE *file, int64_t bytes)
{
    const long start = ftell(file);
    return fseek(file, 0, SEEK_END) == 0 && ftell(file) - start >= bytes &&
           fseek(file, start, SEEK_SET) == 0;
}

/* Before anything is read. The library would refuse the same, but only afterwards. */
static ph_status check_size(const struct array *array, ph_type type, ph_format format)
{
    const int32_t width = (int32_t)array->sizes[COLUMN];
    const int32_t height = (int32_t)array->sizes[ROW];
    if (type == PH_TYPE_IMAGE && (width > PH_MAX_IMAGE_SIDE || height > PH_MAX_IMAGE_SIDE))
        return INVALID("%s: it is %dx%d, and the limit is %d pixels a side", array->path, width,
                       height, PH_MAX_IMAGE_SIDE);
    if (array->items * array->item_bytes > INT32_MAX ||
        ph_format_bytes(format, width, height) * array->sizes[FRAME] > INT32_MAX)
        return INVALID("%s: larger than the limit of 2 GiB", array->path);
    return PH_OK;
}

ph_status npy_read(struct arena *arena, const char *path, ph_type type, ph_frame *frame,
                   int64_t *count)
{
    struct array array = {.path = path};
    FILE *file = os_open(path, "rb");
    if (!file)
        return file_error(PH_ERROR_INVALID, path);
    TRY(read_header(arena_own(arena, file, close_file), &array));
    const ph_format format = choose_format(&array, type);
    if (!format)
        return INVALID("%s: %s", path,
                       type == PH_TYPE_MATRIX ? "a matrix must be rows by columns"
                       : type != PH_TYPE_IMAGE
                           ? "only an image or a matrix can be read from .npy; use .json"
                           : "an image must be rows by columns by 1 to 4 channels, and "
                             "colour must be uint8, uint16 or float");
    TRY(check_size(&array, type, format));
    const int64_t bytes = array.items * array.item_bytes;
    uint8_t *items = holds(file, bytes) ? arena_allocate(arena, bytes) : NULL;
    if (!items || fread(items, bytes, 1, file) != 1)
        return INVALID("%s: the file is shorter than its array", path);

    *count = array.sizes[FRAME];
    *frame = (ph_frame){format, (int32_t)array.sizes[COLUMN], .height = (int32_t)array.sizes[ROW]};
    frame->planes[0] =
        arena_allocate(arena, ph_format_bytes(format, frame->width, frame->height) * *count);
    return rearrange(&array, items, format, frame->planes[0]);
}

ph_status npy_write(const char *path, const ph_result *result)
{
    const ph_shape *shape = &result->shape;
    const bool is_complex = shape->format == PH_FORMAT_C32 || shape->format == PH_FORMAT_C64;
    const char *code = !is_complex                      ? scalar_codes[scalar_of(shape->format)]
                       : shape->format == PH_FORMAT_C32 ? "c8"
                                                        : "c16";
    char channels[16] = "";
    if (shape->type == PH_TYPE_IMAGE)
        snprintf(channels, sizeof(channels), ", %d", channels_of(shape->format));

    const size_t header_bytes = (size_t)2 * HEADER_ALIGNMENT;
    const size_t row_bytes = ph_format_bytes(shape->format, shape->width, 1);
    char *file = malloc(header_bytes + row_bytes * shape->height);
    if (!file)
        return error_out_of_memory();
    const int used =
        snprintf(file, header_bytes,
                 MAGIC "\1%c%c%c{'descr': '<%s', 'fortran_order': False, 'shape': (%d, %d%s), }", 0,
                 (int)header_bytes - 10, 0, code, shape->height, shape->width, channels);
    memset(file + used, ' ', header_bytes - used);
    file[header_bytes - 1] = '\n';
    for (int y = 0; y < shape->height; y++)
        memcpy(file + header_bytes + y * row_bytes, (const char *)result->data + y * result->stride,
               row_bytes);
    const bool written = os_write_file(path, file, header_bytes + row_bytes * shape->height);
    const ph_status status = written ? PH_OK : file_error(PH_ERROR_WRITE, path);
    free(file);
    return status;
}
