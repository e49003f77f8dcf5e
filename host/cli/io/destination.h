/* The files that a run writes. None costs a file that is there until it is whole, and none ever
 * costs an input. */
#ifndef CLI_DESTINATION_H
#define CLI_DESTINATION_H

#include "base/error.h"
#include "base/json.h"
#include "base/os.h"

/* A file that grows with the run, or standard output for "-". */
struct destination {
    struct arena *arena;
    const char *name;
    FILE *file;
    struct os_output output;
    int64_t whole_bytes; /* at the last flush that worked */
};

/* Refuses a name with %04d in it. */
ph_status check_one_file(const char *name);
/* The arena owns it, and removes the file unless it has been finished. */
ph_status destination_open(struct arena *arena, const char *name, struct destination **destination);
/* After each frame, so that a full disk leaves whole frames. */
ph_status destination_flush(struct destination *destination);
ph_status destination_finish(struct destination *destination, bool is_cut_short);

/* `name`, unless a run that was cut short would replace a file: then a free name beside it. */
const char *final_name(struct arena *arena, const char *name, bool is_cut_short);

/* Prints the tree to the file, or to standard output for "-", and deletes it. */
ph_status write_json(cJSON *json, const char *path);

#endif
