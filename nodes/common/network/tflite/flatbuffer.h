/* A TensorFlow Lite file's tables, for C. Nothing is allocated: every pointer leads into the file's
 * bytes, and stays within them. What the numbers say is for the caller to check. */
#ifndef NETWORK_TFLITE_FLATBUFFER_H
#define NETWORK_TFLITE_FLATBUFFER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A level for each axis, and another for each that is cut into blocks. */
enum { TFLITE_MAX_LEVELS = 12 };

struct tflite_ints {
    const int32_t *at;
    int count;
};

/* Elements that need not be aligned. */
struct tflite_array {
    const uint8_t *data;
    int count, element_bytes;
};

/* Its first graph, which is the one that runs. */
struct tflite_file {
    const uint8_t *bytes;
    size_t size;
    uint32_t version;
    int tensor_count, operator_count;
    struct tflite_ints inputs, outputs;
};

struct tflite_level {
    bool is_compressed;
    int size;
    struct tflite_array segments, indices;
};

struct tflite_sparsity {
    struct tflite_ints order, blocked_axes;
    int level_count; /* may be more than there is room for */
    struct tflite_level levels[TFLITE_MAX_LEVELS];
};

struct tflite_tensor {
    const char *name;
    int type;
    struct tflite_ints sizes, open_sizes; /* the latter has -1 for any size, or is empty */
    struct tflite_array data;             /* bytes; none unless it is a constant */
    bool is_sparse;

    struct tflite_array scales, zero_points; /* float and int64_t */
    int quantized_axis;
    bool has_other_quantization;
};

/* Those of all operators together. Pairs are (down, across). */
struct tflite_options {
    int activation;
    bool is_unpadded;
    int size[2], stride[2], dilation[2];
    int axis, batch_axes, block;
    float factor;
    struct tflite_ints numbers;
    bool keeps_axes, is_shuffled, repeats_edge, approximates;
    bool aligns_corners, has_half_pixels;
    bool transposes[2];
    /* Of a strided slice, with a bit for each entry. */
    uint32_t open_starts, open_ends, ellipses, new_axes, dropped_axes;
    bool ends_are_lengths;
    struct tflite_array custom;
};

struct tflite_operator {
    int code; /* -1 if the file does not say */
    const char *custom_name;
    struct tflite_ints inputs, outputs;
    struct tflite_options options;
};

/* Verifies the bytes, which are aligned as malloc() does and fewer than INT32_MAX. False if they
 * are damaged or hold no graph. */
bool tflite_file_open(struct tflite_file *file, const uint8_t *bytes, size_t size);
/* Each index is below the file's count. */
struct tflite_tensor tflite_file_tensor(const struct tflite_file *file, int index);
struct tflite_operator tflite_file_operator(const struct tflite_file *file, int index);
/* Of a tensor that is sparse. */
struct tflite_sparsity tflite_file_sparsity(const struct tflite_file *file, int index);

#ifdef __cplusplus
}
#endif

#endif
