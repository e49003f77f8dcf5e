/* Telling the application of problems that no call returns. */
#ifndef RUNTIME_LOG_H
#define RUNTIME_LOG_H

#include "base/error.h"

struct log {
    void (*callback)(void *user, const ph_diagnostic *diagnostic); /* may be NULL */
    void *user;
};

/* Moves each of the thread's errors into the log. */
void log_errors(const struct log *log, ph_severity severity);

#endif
