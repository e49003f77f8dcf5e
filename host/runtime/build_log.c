/* NVIDIA's compiler ignores #line in its messages, and counts the lines of the whole program. */
#include "runtime/build_log.h"

#include <stdlib.h>
#include <string.h>

#define WHOLE_PROGRAM "<kernel>:"
#define LINE_MARK "#line "

struct place {
    const char *file; /* NULL before the first mark */
    int file_length;
    long line;
};

static struct place find_place(const char *source, long wanted)
{
    struct place place = {.line = 1};
    for (long line = 1; line < wanted && *source; line++) {
        const size_t length = strcspn(source, "\n");
        char *after = NULL;
        place.line++;
        if (strncmp(source, LINE_MARK, strlen(LINE_MARK)) == 0) {
            place.line = strtol(source + strlen(LINE_MARK), &after, 10);
            if (strncmp(after, " \"", 2) == 0)
                place = (struct place){after + 2, (int)(source + length - after) - 3, place.line};
        }
        source += length + (source[length] == '\n');
    }
    return place;
}

void report_build_log(const char *log, const char *source)
{
    while (*(log += strspn(log, "\n"))) {
        const char *end = log + strcspn(log, "\n");
        char *rest = NULL;
        struct place place = {0};
        if (strncmp(log, WHOLE_PROGRAM, strlen(WHOLE_PROGRAM)) == 0)
            place = find_place(source, strtol(log + strlen(WHOLE_PROGRAM), &rest, 10));
        if (place.file && rest && rest <= end)
            error_extend("%.*s:%ld%.*s", place.file_length, place.file, place.line,
                         (int)(end - rest), rest);
        else
            error_extend("%.*s", (int)(end - log), log);
        log = end;
    }
}
