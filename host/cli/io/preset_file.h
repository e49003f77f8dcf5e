/* A preset's file. It is written on a thread of its own, so that no frame waits for the disk, and
 * read again each time, so that nothing but the changed values is ever replaced. */
#ifndef CLI_IO_PRESET_FILE_H
#define CLI_IO_PRESET_FILE_H

#include "base/error.h"
#include "base/json.h"

struct preset_file;

/* Gives its pins and values; none if there is no file yet. The arena owns both. */
ph_status preset_file_open(struct arena *arena, const char *path, struct preset_file **file,
                           const cJSON **values);
/* Has the value saved within a second. */
ph_status preset_file_put(struct preset_file *file, const char *pin, const cJSON *value);
/* The same, if it differs from the last that this pin was given. */
ph_status preset_file_follow(struct preset_file *file, const char *pin, const cJSON *value);
/* Saves what is left, and fails if that cannot be done. */
ph_status preset_file_finish(struct preset_file *file);

#endif
