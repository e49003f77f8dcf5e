/* Names with a number in them, such as frames/%04d.png. */
#ifndef CLI_SEQUENCE_H
#define CLI_SEQUENCE_H

#include "base/os.h"

/* Whether the file's own name has %d or %04d with no letter after it. Any other % is only a %. */
bool is_sequence(const char *name);
/* A name that is no sequence stays as it is. */
void sequence_name(const char *name, uint64_t number, char path[OS_PATH_BYTES]);
/* A sequence's name with %d in place of %04d. */
const char *sequence_unpadded(struct arena *arena, const char *name);
/* The sequence of a file whose name ends in a number, before its ending; else NULL. */
const char *sequence_like(struct arena *arena, const char *file);
/* Whether `name` is a sequence that could come to be `path`. */
bool sequence_has(const char *name, const char *path);
/* The files that are there, by number; for a name that is no sequence, itself. */
string_list sequence_files(struct arena *arena, const char *name);
/* Warns if files of this sequence are there from number `count` on, which a run that has written
 * `count` frames has not replaced. The sink calls it when it finishes. */
void sequence_warn_of_older_files(struct arena *arena, const char *name, uint64_t count);

#endif
