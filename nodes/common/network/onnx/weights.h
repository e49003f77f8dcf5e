/* The tensors that an ONNX file holds, or keeps in files beside it, as constants. */
#ifndef NETWORK_ONNX_WEIGHTS_H
#define NETWORK_ONNX_WEIGHTS_H

#include "network/onnx/message.h"

/* Whether ONNX's type of element is held as whole numbers. Refuses one that is not supported. */
bool onnx_type_is_whole(struct builder *builder, int64_t type);

/* `files` has the external files that were read so far, and starts as {0}. With NULL, the tensor
 * must be in the model's own file. */
struct tensor *onnx_constant(struct builder *builder, const Onnx__TensorProto *proto,
                             struct map *files);

#endif
