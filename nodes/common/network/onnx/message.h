/* An ONNX file as protobuf-c's structs, in which a string or message that the file leaves out is
 * NULL. */
#ifndef NETWORK_ONNX_MESSAGE_H
#define NETWORK_ONNX_MESSAGE_H

#include "network/build.h"

#include <onnx.pb-c.h>

/* Of the file at the builder's path. It has a graph, and lasts as long as the builder's arena. */
const Onnx__ModelProto *onnx_unpack(struct builder *builder);

static inline const char *or_empty(const char *text)
{
    return text ? text : "";
}

/* A name from the file, short and plain enough for a line of an error. */
const char *onnx_shown(struct arena *arena, const char *name);

#endif
