#include "base/error.h"

#include "base/text.h"

#include <stdio.h>

static _Thread_local struct saved_error current;

void error_clear(void)
{
    current.status = PH_OK;
    current.text[0] = '\0';
    current.count = 0;
}

ph_status error_add(ph_status status, const char *format, ...)
{
    if (current.count++ == 0)
        current.status = status;
    size_t used = strlen(current.text);
    if (used > 0 && used < ERROR_BYTES - 1)
        current.text[used++] = '\n';

    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(current.text + used, ERROR_BYTES - used, format, arguments);
    va_end(arguments);
    if (used + (size_t)length >= ERROR_BYTES)
        memcpy(current.text + character_start(current.text, ERROR_BYTES - sizeof("...")), "...",
               sizeof("..."));
    return status;
}

ph_status error_status(void)
{
    return current.status;
}

int error_count(void)
{
    return current.count;
}

const char *error_text(void)
{
    return current.text;
}

ph_status error_try(struct arena *arena, void (*work)(void *), void *argument)
{
    if (!arena_try(arena, work, argument))
        error_out_of_memory();
    return error_status();
}

void error_save(struct saved_error *saved)
{
    saved->status = current.status;
    saved->count = current.count;
    memcpy(saved->text, current.text, strlen(current.text) + 1);
    error_clear();
}

ph_status error_restore(const struct saved_error *saved)
{
    if (saved->status != PH_OK) {
        error_add(saved->status, "%s", saved->text);
        current.count += saved->count - 1;
    }
    return saved->status;
}
