/* NumPy's .npy files: a magic string, a Python dict that describes the array, then its data. */
#ifndef CLI_IO_NPY_H
#define CLI_IO_NPY_H

#include "base/error.h"

/* Reads an array for an image or matrix pin. A fourth dimension, in front, counts frames, and
 * each starts ph_format_bytes() after the last. */
ph_status npy_read(struct arena *arena, const char *path, ph_type type, ph_frame *frame,
                   int64_t *count);
ph_status npy_write(const char *path, const ph_result *result);

#endif
