/* The calling thread's error message, which ph_error() returns. Each public function starts by
 * clearing it; everything below adds a line for each problem and carries on where it can. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include "base/arena.h"

#include <pinhole/pinhole.h>

enum {
    ERROR_BYTES = 8192,
    MAX_ERRORS = 200, /* about all that the message has room for, so looking for more is wasted */
    ERROR_NAME_BYTES = 4096,
};

void error_clear(void);
/* Adds a line and returns `status`. */
ph_status error_add(ph_status status, const char *format, ...) PRINTF_LIKE(2);
/* Adds a further line to the last problem. */
void error_extend(const char *format, ...) PRINTF_LIKE(1);
/* The status of the first line, or PH_OK if there is none. */
ph_status error_status(void);
int error_count(void);
const char *error_text(void);

/* Says which node and pin the problems from number `first` on are about, unless they say so
 * already. Either name may be NULL. */
void error_locate(int first, const char *node, const char *pin);
/* How many problems the message had room for, and one of them. Its text lasts until the next. */
int error_kept_count(void);
ph_diagnostic error_diagnostic(int index);

static inline ph_status error_out_of_memory(void)
{
    error_add(PH_ERROR_MEMORY, "out of memory");
    return PH_ERROR_MEMORY;
}

/* Calls `work` under arena_try(), and returns error_status(). */
ph_status error_try(struct arena *arena, void (*work)(void *), void *argument);

/* Spelled so that the analyser, which does not follow variadic calls, knows the result. */
static inline ph_status always_invalid(ph_status added)
{
    (void)added;
    return PH_ERROR_INVALID;
}
#define INVALID(...) always_invalid(error_add(PH_ERROR_INVALID, __VA_ARGS__))

/* Returns from the function unless `call` gives PH_OK. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        const ph_status tried = (call);                                                            \
        if (tried != PH_OK)                                                                        \
            return tried;                                                                          \
    } while (0)

/* An error put aside, to be given again later or on another thread. */
struct saved_error {
    ph_status status;
    int count;
    char text[ERROR_BYTES];

    int kept_count;
    struct kept_problem {
        uint16_t start;     /* in `text` */
        uint16_t node, pin; /* in `names`; 0 for none */
    } kept[MAX_ERRORS];
    size_t names_used;
    char names[ERROR_NAME_BYTES];
};

/* Moves the present error, if any, into `saved`. */
void error_save(struct saved_error *saved);
ph_status error_restore(const struct saved_error *saved);

#endif
