/* What each public function does first. */
#ifndef RUNTIME_ENTRY_H
#define RUNTIME_ENTRY_H

#include "base/error.h"

/* Clears the last error, and refuses NULL where it is not allowed. */
#define ENTER(arguments_are_there)                                                                 \
    do {                                                                                           \
        error_clear();                                                                             \
        if (!(arguments_are_there))                                                                \
            return INVALID("%s() was given NULL", __func__);                                       \
    } while (0)

#endif
