/* Takes the place of this folder's other sources in a build without FlatBuffers. */
#include "base/error.h"
#include "network/model.h"

const struct model *tflite_read(struct arena *arena, const char *path)
{
    (void)arena;
    INVALID("%s: this Pinhole was built without FlatBuffers, and cannot read TFLite models", path);
    return NULL;
}
