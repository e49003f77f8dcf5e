#include "base/error.h"

#include "base/text.h"

#include <stdio.h>

enum { SHORTEST_PROBLEM = 16 };

static _Thread_local struct saved_error current;

void error_clear(void)
{
    current.status = PH_OK;
    current.text[0] = '\0';
    current.count = current.kept_count = 0;
    current.names_used = 0;
}

static void add_line(bool is_new_problem, const char *format, va_list arguments)
{
    size_t used = strlen(current.text);
    if (used > 0 && used < ERROR_BYTES - 1)
        current.text[used++] = '\n';
    if (is_new_problem && used < ERROR_BYTES - SHORTEST_PROBLEM && current.kept_count < MAX_ERRORS)
        current.kept[current.kept_count++] = (struct kept_problem){.start = (uint16_t)used};

    const int length = vsnprintf(current.text + used, ERROR_BYTES - used, format, arguments);
    if (used + (size_t)length >= ERROR_BYTES)
        memcpy(current.text + character_start(current.text, ERROR_BYTES - sizeof("...")), "...",
               sizeof("..."));
}

ph_status error_add(ph_status status, const char *format, ...)
{
    if (current.count++ == 0)
        current.status = status;
    va_list arguments;
    va_start(arguments, format);
    add_line(true, format, arguments);
    va_end(arguments);
    return status;
}

void error_extend(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_line(false, format, arguments);
    va_end(arguments);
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

/* Gives its place among the names, or 0 if there is no name or no room. */
static uint16_t keep_name(const char *name)
{
    const size_t place = current.names_used + 1;
    if (!name || place + strlen(name) >= ERROR_NAME_BYTES)
        return 0;
    memcpy(current.names + place, name, strlen(name) + 1);
    current.names_used = place + strlen(name);
    return (uint16_t)place;
}

static const char *kept_name(const struct saved_error *error, uint16_t place)
{
    return place ? error->names + place : NULL;
}

void error_locate(int first, const char *node, const char *pin)
{
    for (int i = first; i < current.kept_count; i++) {
        struct kept_problem *problem = &current.kept[i];
        if (!problem->node && !problem->pin) {
            problem->node = keep_name(node);
            problem->pin = keep_name(pin);
        }
    }
}

int error_kept_count(void)
{
    return current.kept_count;
}

static int problem_length(const struct saved_error *error, int index)
{
    const int end =
        index + 1 < error->kept_count ? error->kept[index + 1].start - 1 : (int)strlen(error->text);
    return end - error->kept[index].start;
}

ph_diagnostic error_diagnostic(int index)
{
    static _Thread_local char message[ERROR_BYTES];
    const struct kept_problem *problem = &current.kept[index];
    snprintf(message, sizeof(message), "%.*s", problem_length(&current, index),
             current.text + problem->start);
    return (ph_diagnostic){.severity = PH_SEVERITY_ERROR,
                           .message = message,
                           .node = kept_name(&current, problem->node),
                           .pin = kept_name(&current, problem->pin)};
}

ph_status error_try(struct arena *arena, void (*work)(void *), void *argument)
{
    if (!arena_try(arena, work, argument))
        error_out_of_memory();
    return error_status();
}

void error_save(struct saved_error *saved)
{
    *saved = current;
    error_clear();
}

ph_status error_restore(const struct saved_error *saved)
{
    if (saved->status == PH_OK)
        return PH_OK;
    for (int i = 0; i < saved->kept_count; i++) {
        const struct kept_problem *problem = &saved->kept[i];
        error_add(saved->status, "%.*s", problem_length(saved, i), saved->text + problem->start);
        error_locate(current.count - 1, kept_name(saved, problem->node),
                     kept_name(saved, problem->pin));
    }
    current.count += saved->count - saved->kept_count;
    return saved->status;
}
