/* The only C++ in Pinhole, since Debian has no FlatBuffers library for C. It neither allocates nor
 * throws, and is compiled without exceptions. */
#include "network/tflite/flatbuffer.h"

#include "schema_generated.h"

#include <algorithm>

using flatbuffers::Vector;

template <typename Element> static int count_of(const Vector<Element> *vector)
{
    return vector ? static_cast<int>(vector->size()) : 0;
}

template <typename Element> static tflite_array array_of(const Vector<Element> *vector)
{
    return {vector ? vector->Data() : nullptr, count_of(vector), sizeof(Element)};
}

static tflite_ints ints_of(const Vector<int32_t> *vector)
{
    return {vector ? vector->data() : nullptr, count_of(vector)};
}

static const char *text_of(const flatbuffers::String *text)
{
    return text ? text->c_str() : "";
}

static const schema::Graph *graph_of(const tflite_file *file)
{
    return schema::GetModel(file->bytes)->graphs()->Get(0);
}

static bool lies_within(const schema::Buffer *buffer, size_t size)
{
    return buffer->offset() <= 1 ||
           (buffer->offset() <= size && buffer->size() <= size - buffer->offset());
}

bool tflite_file_open(tflite_file *file, const uint8_t *bytes, size_t size)
{
    flatbuffers::Verifier verifier(bytes, size);
    if (!schema::VerifyModelBuffer(verifier))
        return false;
    const schema::Model *model = schema::GetModel(bytes);
    if (count_of(model->graphs()) == 0)
        return false;
    for (int i = 0; i < count_of(model->buffers()); i++)
        if (!lies_within(model->buffers()->Get(i), size))
            return false;
    const schema::Graph *graph = model->graphs()->Get(0);
    *file = {bytes,
             size,
             model->version(),
             count_of(graph->tensors()),
             count_of(graph->operators()),
             ints_of(graph->inputs()),
             ints_of(graph->outputs())};
    return true;
}

static tflite_array data_of(const tflite_file *file, int64_t index)
{
    const auto *buffers = schema::GetModel(file->bytes)->buffers();
    if (index >= count_of(buffers))
        return {};
    const schema::Buffer *buffer = buffers->Get(index);
    if (buffer->offset() <= 1)
        return array_of(buffer->data());
    return {file->bytes + buffer->offset(), static_cast<int>(buffer->size()), 1};
}

tflite_tensor tflite_file_tensor(const tflite_file *file, int index)
{
    const schema::Tensor *stored = graph_of(file)->tensors()->Get(index);
    tflite_tensor tensor = {};
    tensor.name = text_of(stored->name());
    tensor.type = stored->type();
    tensor.sizes = ints_of(stored->sizes());
    tensor.open_sizes = ints_of(stored->open_sizes());
    tensor.data = data_of(file, stored->buffer());
    tensor.is_sparse = stored->sparsity() != nullptr;
    if (const schema::Quantization *quantization = stored->quantization()) {
        tensor.scales = array_of(quantization->scales());
        tensor.zero_points = array_of(quantization->zero_points());
        tensor.quantized_axis = quantization->axis();
        tensor.has_other_quantization = quantization->scheme() != 0;
    }
    return tensor;
}

static tflite_array indices_of(schema::Indices type, const void *table)
{
    switch (table ? type : schema::Indices::NONE) {
    case schema::Indices::Ints: return array_of(static_cast<const schema::Ints *>(table)->values());
    case schema::Indices::Shorts:
        return array_of(static_cast<const schema::Shorts *>(table)->values());
    case schema::Indices::Bytes:
        return array_of(static_cast<const schema::Bytes *>(table)->values());
    default: return {};
    }
}

tflite_sparsity tflite_file_sparsity(const tflite_file *file, int index)
{
    const schema::Sparsity *stored = graph_of(file)->tensors()->Get(index)->sparsity();
    tflite_sparsity sparsity = {};
    sparsity.order = ints_of(stored->order());
    sparsity.blocked_axes = ints_of(stored->blocked_axes());
    sparsity.level_count = count_of(stored->levels());
    for (int i = 0; i < std::min<int>(sparsity.level_count, TFLITE_MAX_LEVELS); i++) {
        const schema::Level *level = stored->levels()->Get(i);
        sparsity.levels[i] = {level->is_compressed(), level->size(),
                              indices_of(level->segments_type(), level->segments()),
                              indices_of(level->indices_type(), level->indices())};
    }
    return sparsity;
}

template <typename Table> static void take_window(tflite_options &options, const Table *table)
{
    options.is_unpadded = table->is_unpadded();
    options.stride[0] = table->stride_down();
    options.stride[1] = table->stride_across();
    options.activation = table->activation();
}

template <typename Table> static void take_convolution(tflite_options &options, const Table *table)
{
    take_window(options, table);
    options.dilation[0] = table->dilation_down();
    options.dilation[1] = table->dilation_across();
}

template <typename Table> static void take_resize(tflite_options &options, const Table *table)
{
    options.aligns_corners = table->aligns_corners();
    options.has_half_pixels = table->has_half_pixels();
}

static void take_picture_options(tflite_options &options, const schema::Operator *stored)
{
    if (const auto *table = stored->options_as_Convolution())
        take_convolution(options, table);
    if (const auto *table = stored->options_as_Depthwise())
        take_convolution(options, table);
    if (const auto *table = stored->options_as_Spread())
        take_window(options, table);
    if (const auto *table = stored->options_as_Pool()) {
        take_window(options, table);
        options.size[0] = table->rows();
        options.size[1] = table->columns();
    }
    if (const auto *table = stored->options_as_Bilinear())
        take_resize(options, table);
    if (const auto *table = stored->options_as_Nearest())
        take_resize(options, table);
}

static void take_arithmetic_options(tflite_options &options, const schema::Operator *stored)
{
    for (const auto *table :
         {stored->options_as_Add(), stored->options_as_Subtract(), stored->options_as_Times(),
          stored->options_as_Divide(), stored->options_as_Normalize()})
        if (table)
            options.activation = table->activation();
    for (const auto *table : {stored->options_as_Softmax(), stored->options_as_Leak()})
        if (table)
            options.factor = table->factor();
    if (const auto *table = stored->options_as_Dense()) {
        options.activation = table->activation();
        options.is_shuffled = table->is_shuffled();
        options.keeps_axes = table->keeps_axes();
    }
    if (const auto *table = stored->options_as_Multiply()) {
        options.transposes[0] = table->transposes_first();
        options.transposes[1] = table->transposes_second();
    }
    if (const auto *table = stored->options_as_Reduce())
        options.keeps_axes = table->keeps_axes();
    if (const auto *table = stored->options_as_Gelu())
        options.approximates = table->approximates();
}

static void take_moving_options(tflite_options &options, const schema::Operator *stored)
{
    for (const auto *table : {stored->options_as_Reshape(), stored->options_as_Squeeze()})
        if (table)
            options.numbers = ints_of(table->numbers());
    for (const auto *table : {stored->options_as_SpaceToDepth(), stored->options_as_DepthToSpace()})
        if (table)
            options.block = table->size();
    for (const auto *table : {stored->options_as_Pack(), stored->options_as_Unpack()})
        if (table)
            options.axis = table->axis();
    if (const auto *table = stored->options_as_Concatenation()) {
        options.axis = table->axis();
        options.activation = table->activation();
    }
    if (const auto *table = stored->options_as_Gather()) {
        options.axis = table->axis();
        options.batch_axes = table->batch_axes();
    }
    if (const auto *table = stored->options_as_Mirror())
        options.repeats_edge = table->repeats_edge();
    if (const auto *table = stored->options_as_Slice()) {
        options.open_starts = table->open_starts();
        options.open_ends = table->open_ends();
        options.ellipses = table->ellipses();
        options.new_axes = table->new_axes();
        options.dropped_axes = table->dropped_axes();
        options.ends_are_lengths = table->ends_are_lengths();
    }
}

tflite_operator tflite_file_operator(const tflite_file *file, int index)
{
    const schema::Operator *stored = graph_of(file)->operators()->Get(index);
    const auto *kinds = schema::GetModel(file->bytes)->kinds();
    tflite_operator result = {-1, "", ints_of(stored->inputs()), ints_of(stored->outputs()), {}};
    if (static_cast<int64_t>(stored->kind()) < count_of(kinds)) {
        const schema::Kind *kind = kinds->Get(stored->kind());
        result.code = std::max<int>(kind->short_code(), kind->code());
        result.custom_name = text_of(kind->custom_name());
    }
    result.options.dilation[0] = result.options.dilation[1] = 1;
    result.options.custom = array_of(stored->custom_options());
    take_picture_options(result.options, stored);
    take_arithmetic_options(result.options, stored);
    take_moving_options(result.options, stored);
    return result;
}
