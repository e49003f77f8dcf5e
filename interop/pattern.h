/* An import can succeed and still give wrong pixels, so each route has to prove itself with this
 * test pattern. */
#ifndef INTEROP_PATTERN_H
#define INTEROP_PATTERN_H

#include <pinhole/interop.h>

#include <stdbool.h>

/* An odd size, so that a wrong pitch or tiling shows. */
enum { PATTERN_WIDTH = 67, PATTERN_HEIGHT = 35 };

struct pattern {
    uint32_t rows[PATTERN_HEIGHT][PATTERN_WIDTH];
};

struct pattern pattern_make(uint32_t seed);
bool pattern_write(cl_command_queue queue, const ph_share_target *target,
                   const struct pattern *pattern);
bool pattern_read(cl_command_queue queue, const ph_share_target *target, struct pattern *pattern);
bool pattern_arrived(const struct pattern *sent, const struct pattern *received, const char *where);

#endif
