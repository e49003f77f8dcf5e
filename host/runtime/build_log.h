#ifndef RUNTIME_BUILD_LOG_H
#define RUNTIME_BUILD_LOG_H

#include "base/error.h"

/* Adds a compiler's log to the error, with the authors' own files and lines. */
void report_build_log(const char *log, const char *source);

#endif
