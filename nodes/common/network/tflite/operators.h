/* What the file's operators are called, and which of them can be built. */
#ifndef NETWORK_TFLITE_OPERATORS_H
#define NETWORK_TFLITE_OPERATORS_H

#include "network/tflite/step.h"

/* Such as "CONV_2D", "custom Warp", or "code 300" for one that is newer than this reader. */
const char *tflite_operator_name(struct arena *arena, const struct tflite_operator *stored);
/* NULL if it is not supported. */
const struct tflite_rule *tflite_rule_named(const char *name);

#endif
