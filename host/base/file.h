/* The text files that people write, JSON and OpenCL C, and the names that they give files. */
#ifndef BASE_FILE_H
#define BASE_FILE_H

#include "base/os.h"

#include <stdint.h>

enum { MAX_TEXT_FILE_BYTES = 16 * 1024 * 1024 };

/* A file as it was when it was read, to notice a change by. */
struct file_stamp {
    const char *path;
    uint64_t stamp;
};

typedef LIST(struct file_stamp) file_stamps;

void file_note(struct arena *arena, file_stamps *stamps, const char *path);

/* The file's text without a byte-order mark, or NULL and an error. `stamps` may be NULL. */
char *file_read_text(struct arena *arena, const char *path, file_stamps *stamps);

/* In any letter case. `ending` includes the dot. */
bool has_ending(const char *path, const char *ending);
/* `path` itself, unless it goes on into a file as into a folder, as "bundle.zip/member" does. Then
 * it is that file's path, in `holder`. */
const char *file_holding(const char *path, char holder[OS_PATH_BYTES]);
/* Whether it, or one that holds it, is a file. */
bool file_is_there(const char *path);
/* `path` if it is absolute, else where it leads from the folder of the file `beside`. */
const char *file_beside(struct arena *arena, const char *beside, const char *path);

#endif
