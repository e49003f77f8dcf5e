/* What can be said against a file before its graph is built. */
#ifndef NETWORK_TFLITE_SURVEY_H
#define NETWORK_TFLITE_SURVEY_H

#include "base/error.h"
#include "network/tflite/flatbuffer.h"

/* After PH_OK, every index of a tensor is one of the file's, or -1 for an operator's input, and
 * every operator has a rule and an output. */
ph_status tflite_survey(struct arena *arena, const char *path, const struct tflite_file *file);

#endif
