/* Copies frames into pinned memory. One core moves a frame several times slower than the bus to
 * the device does, so a large frame is shared among a few sleeping threads. */
#ifndef RUNTIME_COPIER_H
#define RUNTIME_COPIER_H

#include <stdint.h>

struct rows {
    uint8_t *to;
    const uint8_t *from;
    int64_t to_stride, from_stride, row_bytes, count;
};

struct copier;

/* Makes `*copier` when it is first worth having. Without one, the caller copies alone. */
void copy_rows(struct copier **copier, const struct rows *rows);
/* NULL is allowed. */
void copier_destroy(struct copier *copier);

#endif
