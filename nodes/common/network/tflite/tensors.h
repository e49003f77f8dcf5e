/* A file's tensors: their types, their sizes, and the elements of those that are constants. */
#ifndef NETWORK_TFLITE_TENSORS_H
#define NETWORK_TFLITE_TENSORS_H

#include "network/build.h"
#include "network/tflite/flatbuffer.h"

/* Weights that are sparse, or that share their data, take more room than the file does. This is
 * the most for each of its bytes, in elements. */
enum { TFLITE_MAX_GROWTH = 64 };

enum tflite_number { TFLITE_UNSUPPORTED, TFLITE_FLOAT, TFLITE_WHOLE, TFLITE_BOOL };

struct tflite_tensors {
    struct builder *builder;
    const struct tflite_file *file;
    struct tensor **made; /* by index in the file; NULL until it is */
    int64_t unpacked_elements;
};

enum tflite_number tflite_number_of(int type);
const char *tflite_type_name(int type);
/* Whether its whole numbers stand for real ones. */
bool tflite_is_quantized(const struct tflite_tensor *tensor);
/* The start of a name from the file, as plain ASCII. */
const char *tflite_printable(struct arena *arena, const char *name);

/* One that has been made, or else a constant. Those that are halves, quantised or sparse come as
 * plain floats. `index` is one of the file's. */
struct tensor *tflite_tensor_at(struct tflite_tensors *tensors, int index);

#endif
