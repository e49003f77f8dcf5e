#include "network/onnx/weights.h"

#include "base/os.h"
#include "base/text.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "raw data is used as it lies");

#define TYPE(name) ONNX__TENSOR_PROTO__DATA_TYPE__##name

static const struct element_type {
    int bytes;
    enum { KIND_FLOAT, KIND_SIGNED, KIND_UNSIGNED } kind;
} TYPES[] = {
    [TYPE(FLOAT)] = {4, KIND_FLOAT},     [TYPE(DOUBLE)] = {8, KIND_FLOAT},
    [TYPE(FLOAT16)] = {2, KIND_FLOAT},   [TYPE(BFLOAT16)] = {2, KIND_FLOAT},
    [TYPE(INT8)] = {1, KIND_SIGNED},     [TYPE(INT16)] = {2, KIND_SIGNED},
    [TYPE(INT32)] = {4, KIND_SIGNED},    [TYPE(INT64)] = {8, KIND_SIGNED},
    [TYPE(UINT8)] = {1, KIND_UNSIGNED},  [TYPE(UINT16)] = {2, KIND_UNSIGNED},
    [TYPE(UINT32)] = {4, KIND_UNSIGNED}, [TYPE(UINT64)] = {8, KIND_UNSIGNED},
    [TYPE(BOOL)] = {1, KIND_UNSIGNED},
};

bool onnx_type_is_whole(struct builder *builder, int64_t type)
{
    REQUIRE(builder, type >= 0 && type < COUNT_OF(TYPES) && TYPES[type].bytes,
            "elements of ONNX's type %" PRId64 " are not supported, only floats of 16 to 64 bits, "
            "integers of 8 to 64, and bools",
            type);
    return TYPES[type].kind != KIND_FLOAT;
}

static const char *external_entry(const Onnx__TensorProto *proto, const char *key)
{
    for (size_t i = 0; i < proto->n_external_data; i++)
        if (same(or_empty(proto->external_data[i]->key), key))
            return or_empty(proto->external_data[i]->value);
    return NULL;
}

static int64_t external_number(struct builder *builder, const Onnx__TensorProto *proto,
                               const char *key, int64_t otherwise)
{
    const char *text = external_entry(proto, key);
    if (!text)
        return otherwise;
    const size_t digits = strspn(text, DIGITS);
    REQUIRE(builder, digits > 0 && digits <= 18 && !text[digits], "its %s \"%s\" is not a number",
            key, onnx_shown(builder->arena, text));
    return strtoll(text, NULL, 10);
}

static bool climbs_out(const char *location)
{
    for (const char *part = location; *part; part += strspn(part, "/")) {
        const size_t length = strcspn(part, "/");
        if (length == 2 && starts_with(part, ".."))
            return true;
        part += length;
    }
    return false;
}

static bool is_slash(char c)
{
    return c == '/' || c == '\\';
}

/* The spelling is checked first, so that an error says nothing of what lies outside the folder. */
static const char *external_path(struct builder *builder, const char *location)
{
    struct arena *arena = builder->arena;
    const char *shown = onnx_shown(arena, location);
    REQUIRE(builder, location[0] != '/' && !strpbrk(location, "\\:") && !climbs_out(location),
            "its file \"%s\" is outside the model's folder", shown);

    const char *folder = os_real_path(arena, os_folder_of(arena, builder->path));
    const char *path = os_real_path(arena, arena_format(arena, "%s/%s", folder, location));
    REQUIRE(builder, os_is_file(path), "its file \"%s\" is missing from the model's folder", shown);
    const size_t length = strlen(folder);
    REQUIRE(builder,
            starts_with(path, folder) && (path[length] == '/' || is_slash(folder[length - 1]) ||
                                          (path[length] == '\\' && folder[0] != '/')),
            "its file \"%s\" is a link to outside the model's folder", shown);
    return path;
}

static const uint8_t *read_external(struct builder *builder, const Onnx__TensorProto *proto,
                                    int64_t count, struct map *files)
{
    const char *location = or_empty(external_entry(proto, "location"));
    const char *path = external_path(builder, location);
    const int element_bytes = TYPES[proto->data_type].bytes;
    const int64_t size = (int64_t)os_file_bytes(path), bytes = count * element_bytes;
    const int64_t offset = external_number(builder, proto, "offset", 0);
    REQUIRE(builder, external_number(builder, proto, "length", bytes) == bytes,
            "its length is not the %" PRId64 " bytes that its sizes need", bytes);
    REQUIRE(builder, offset + bytes <= size && offset <= LONG_MAX, "its file \"%s\" is cut short",
            onnx_shown(builder->arena, location));
    if (!map_get(files, path)) {
        map_put(builder->arena, files, path, files);
        builder->file_bytes += size < MAX_CONSTANT_BYTES ? size : MAX_CONSTANT_BYTES;
    }

    uint8_t *data = build_allocate(builder, count, (size_t)element_bytes);
    FILE *file = os_open(path, "rb");
    const bool is_read = file && fseek(file, (long)offset, SEEK_SET) == 0 &&
                         fread(data, 1, (size_t)bytes, file) == (size_t)bytes;
    if (file)
        fclose(file);
    REQUIRE(builder, is_read, "its file \"%s\" cannot be read",
            onnx_shown(builder->arena, location));
    return data;
}

/* Elements that are `pitch` bytes apart. Narrow ones may lie in the low bytes of wider ones. */
struct elements {
    const void *data;
    size_t count, pitch;
};

static struct elements listed_elements(const Onnx__TensorProto *proto)
{
    switch (proto->data_type) {
    case TYPE(FLOAT): return (struct elements){proto->float_data, proto->n_float_data, 4};
    case TYPE(DOUBLE): return (struct elements){proto->double_data, proto->n_double_data, 8};
    case TYPE(INT64): return (struct elements){proto->int64_data, proto->n_int64_data, 8};
    case TYPE(UINT32):
    case TYPE(UINT64): return (struct elements){proto->uint64_data, proto->n_uint64_data, 8};
    default: return (struct elements){proto->int32_data, proto->n_int32_data, 4};
    }
}

static struct elements find_elements(struct builder *builder, const Onnx__TensorProto *proto,
                                     int64_t count, struct map *files)
{
    const size_t bytes = (size_t)TYPES[proto->data_type].bytes;
    if (proto->data_location == ONNX__TENSOR_PROTO__DATA_LOCATION__EXTERNAL) {
        REQUIRE(builder, files, "this tensor cannot be in a file of its own");
        return (struct elements){read_external(builder, proto, count, files), (size_t)count, bytes};
    }
    if (!proto->has_raw_data)
        return listed_elements(proto);
    REQUIRE(builder, proto->raw_data.len % bytes == 0, "its data ends within an element");
    return (struct elements){proto->raw_data.data, proto->raw_data.len / bytes, bytes};
}

static float float_at(const uint8_t *element, int type)
{
    if (type == TYPE(DOUBLE)) {
        double wide;
        memcpy(&wide, element, sizeof(wide));
        return (float)wide;
    }
    const uint16_t bits = (uint16_t)(element[0] | element[1] << 8);
    const union {
        uint32_t bits;
        float number;
    } upper_half = {(uint32_t)bits << 16};
    return type == TYPE(FLOAT16) ? float_of_half(bits) : upper_half.number;
}

static int64_t whole_at(const uint8_t *element, struct element_type type)
{
    const bool is_negative = type.kind == KIND_SIGNED && element[type.bytes - 1] >= 128;
    int64_t whole = is_negative ? -1 : 0;
    memcpy(&whole, element, (size_t)type.bytes);
    return whole < 0 && !is_negative ? INT64_MAX : whole;
}

struct tensor *onnx_constant(struct builder *builder, const Onnx__TensorProto *proto,
                             struct map *files)
{
    const int type = proto->data_type;
    const bool is_whole = onnx_type_is_whole(builder, type);
    const struct sizes sizes = build_sizes(builder, proto->dims, (int64_t)proto->n_dims);
    const int64_t count = build_count(builder, sizes);
    const struct elements elements = find_elements(builder, proto, count, files);
    REQUIRE(builder, elements.count == (size_t)count, "it has %zu elements, but its sizes are %s",
            elements.count, sizes_text(builder->arena, sizes));
    if (type == TYPE(FLOAT))
        return build_floats(builder, sizes, elements.data);
    if (type == TYPE(INT64))
        return build_wholes(builder, sizes, elements.data);

    const uint8_t *data = elements.data;
    if (is_whole) {
        int64_t *wholes = build_allocate(builder, count, sizeof(*wholes));
        for (size_t i = 0; i < elements.count; i++)
            wholes[i] = whole_at(data + i * elements.pitch, TYPES[type]);
        return build_wholes(builder, sizes, wholes);
    }
    float *floats = build_allocate(builder, count, sizeof(*floats));
    for (size_t i = 0; i < elements.count; i++)
        floats[i] = float_at(data + i * elements.pitch, type);
    return build_floats(builder, sizes, floats);
}
