#include "network/onnx/message.h"

#include "base/os.h"
#include "base/text.h"

#include <errno.h>
#include <stdlib.h>

enum {
    MAX_DEPTH = 32,
    MAX_SHOWN_BYTES = 100,
    /* Two bytes of a file can ask for a struct of hundreds. */
    FREE_UNPACKED_BYTES = 64 << 20,
    UNPACKED_BYTES_PER_FILE_BYTE = 9,
};

const char *onnx_shown(struct arena *arena, const char *name)
{
    name = or_empty(name);
    const char *shown = printable_start(arena, name, MAX_SHOWN_BYTES);
    return name[strlen(shown)] ? arena_format(arena, "%s...", shown) : shown;
}

struct bytes {
    const uint8_t *at, *end;
};

static bool take_varint(struct bytes *bytes, uint64_t *number)
{
    *number = 0;
    for (int shift = 0; shift < 64 && bytes->at < bytes->end; shift += 7) {
        const uint8_t byte = *bytes->at++;
        *number |= (uint64_t)(byte & 127) << shift;
        if (byte < 128)
            return true;
    }
    return false;
}

/* Moves past a field. `content` is empty for a varint. */
static bool take_field(struct bytes *bytes, unsigned *number, struct bytes *content)
{
    uint64_t key, length = 0, value;
    if (!take_varint(bytes, &key) || key < 8 || key > UINT32_MAX)
        return false;
    bool is_sound = true;
    switch (key & 7) {
    case PROTOBUF_C_WIRE_TYPE_VARINT: is_sound = take_varint(bytes, &value); break;
    case PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED: is_sound = take_varint(bytes, &length); break;
    case PROTOBUF_C_WIRE_TYPE_32BIT: length = 4; break;
    case PROTOBUF_C_WIRE_TYPE_64BIT: length = 8; break;
    default: return false;
    }
    if (!is_sound || length > (uint64_t)(bytes->end - bytes->at))
        return false;
    *number = (unsigned)(key >> 3);
    *content = (struct bytes){bytes->at, bytes->at + length};
    bytes->at = content->end;
    return true;
}

/* protobuf-c recurses without a limit, and takes quadratic time to merge the copies of a message
 * that should come once. So it sees only files that have neither. */
static bool is_safe_to_unpack(struct bytes bytes, const ProtobufCMessageDescriptor *type, int depth)
{
    uint64_t seen = 0;
    while (bytes.at < bytes.end) {
        unsigned number;
        struct bytes content;
        if (depth > MAX_DEPTH || !take_field(&bytes, &number, &content))
            return false;
        const ProtobufCFieldDescriptor *field =
            protobuf_c_message_descriptor_get_field(type, number);
        if (!field || field->type != PROTOBUF_C_TYPE_MESSAGE)
            continue;
        const uint64_t bit = UINT64_C(1) << (field - type->fields) % 64;
        if ((field->label != PROTOBUF_C_LABEL_REPEATED && (seen & bit)) ||
            !is_safe_to_unpack(content, field->descriptor, depth + 1))
            return false;
        seen |= bit;
    }
    return true;
}

static void *allocate_within(void *bytes_left, size_t bytes)
{
    int64_t *left = bytes_left;
    *left -= bytes < INT32_MAX ? (int64_t)bytes : *left + 1;
    return *left < 0 ? NULL : malloc(bytes ? bytes : 1);
}

static void release(void *bytes_left, void *memory)
{
    (void)bytes_left;
    free(memory);
}

static void release_model(void *model)
{
    onnx__model_proto__free_unpacked(model, NULL);
}

/* The caller frees it. */
static uint8_t *read_bytes(struct builder *builder, size_t size)
{
    FILE *file = os_open(builder->path, "rb");
    REQUIRE(builder, file, "%s", strerror(errno));
    uint8_t *data = malloc(size);
    const bool is_read = data && fread(data, 1, size, file) == size;
    fclose(file);
    if (!data)
        arena_give_up(builder->arena);
    if (!is_read) {
        free(data);
        build_refuse(builder, "the file cannot be read");
    }
    return data;
}

const Onnx__ModelProto *onnx_unpack(struct builder *builder)
{
    const int64_t size = builder->file_bytes;
    REQUIRE(builder, os_is_file(builder->path), "there is no such file");
    REQUIRE(builder, size > 0, "the file is empty");
    REQUIRE(builder, size <= MAX_FILE_BYTES, "the file is larger than %d MB", MAX_FILE_BYTES >> 20);

    uint8_t *data = read_bytes(builder, (size_t)size);
    int64_t bytes_left = FREE_UNPACKED_BYTES + UNPACKED_BYTES_PER_FILE_BYTE * size;
    ProtobufCAllocator allocator = {allocate_within, release, &bytes_left};
    Onnx__ModelProto *model = NULL;
    if (is_safe_to_unpack((struct bytes){data, data + size}, &onnx__model_proto__descriptor, 0))
        model = onnx__model_proto__unpack(&allocator, (size_t)size, data);
    free(data);

    REQUIRE(builder, bytes_left >= 0, "the file has too many parts to be a model");
    REQUIRE(builder, model, "not an ONNX model, or one that is damaged or cut short");
    arena_own(builder->arena, model, release_model);
    REQUIRE(builder, model->graph, "not an ONNX model: it has no graph");
    return model;
}
