/* cmocka, with the headers that it expects before it. */
#ifndef TESTS_UNIT_H
#define TESTS_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include <pinhole/pinhole.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

#define assert_ok(call)                                                                            \
    do {                                                                                           \
        if ((call) != PH_OK)                                                                       \
            fail_msg("%s: %s", #call, ph_error());                                                 \
    } while (0)

#define assert_refused(call, words)                                                                \
    do {                                                                                           \
        assert_int_equal((call), PH_ERROR_INVALID);                                                \
        if (!strstr(ph_error(), (words)))                                                          \
            fail_msg("\"%s\" is not in: %s", (words), ph_error());                                 \
    } while (0)

#endif
