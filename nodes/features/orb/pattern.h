/* The pairs of points that a descriptor compares, drawn from a seeded distribution.
 *
 * A patch is turned so that it brightens along x. A pair that lies along x would then give nearly
 * always the same bit, so the pairs lie within 45 degrees of y. */
#ifndef NODES_ORB_PATTERN_H
#define NODES_ORB_PATTERN_H

#include "constants.h"

#include <math.h>
#include <stdint.h>

enum { PATTERN_PAIRS = 256, PATTERN_TRIES = 8 };

/* Along y, in pixels. */
enum { SHORTEST_PAIR = 4, LONGEST_PAIR = 24 };

struct pair {
    float x, y, other_x, other_y;
};

/* From -1 to 1, by the top bits of a linear congruential generator. */
static inline float next_random(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (float)(*state >> 40) * 0x1p-23F - 1;
}

static inline struct pair random_pair(uint64_t *state)
{
    for (;;) {
        struct pair pair;
        pair.x = PATTERN_REACH * next_random(state);
        pair.y = PATTERN_REACH * next_random(state);
        const float across = LONGEST_PAIR * next_random(state);
        pair.other_x = pair.x + across * next_random(state);
        pair.other_y = pair.y + across;
        if (across >= SHORTEST_PAIR && hypotf(pair.x, pair.y) <= PATTERN_REACH &&
            hypotf(pair.other_x, pair.other_y) <= PATTERN_REACH)
            return pair;
    }
}

static inline float distance_to_nearest(struct pair pair, const struct pair *others, int count)
{
    float nearest = INFINITY;
    for (const struct pair *other = others; other < others + count; other++)
        nearest = fminf(nearest,
                        hypotf(pair.x - other->x, pair.y - other->y) +
                            hypotf(pair.other_x - other->other_x, pair.other_y - other->other_y));
    return nearest;
}

/* Pairs that are alike repeat each other's bit. So each is the most unlike the earlier ones of
 * several tries, as in Mitchell's best-candidate sampling. */
static inline void make_pattern(struct pair pattern[PATTERN_PAIRS])
{
    uint64_t state = 1;
    for (int count = 0; count < PATTERN_PAIRS; count++) {
        float best = -1;
        for (int attempt = 0; attempt < PATTERN_TRIES; attempt++) {
            const struct pair pair = random_pair(&state);
            const float distance = distance_to_nearest(pair, pattern, count);
            if (distance > best) {
                best = distance;
                pattern[count] = pair;
            }
        }
    }
}

#endif
