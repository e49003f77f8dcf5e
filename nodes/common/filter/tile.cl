/* Reading a Source across its borders, four pixels at a time. These are macros because fetch()
 * works only in a kernel's own body. */
#include "group.cl"

/* Declares `quad`. `x` is a multiple of 4, and the position may lie anywhere. */
#define FETCH_BORDERED_QUAD(quad, source, x, y, border)                                            \
    Quad quad = quad_of(0);                                                                        \
    const int quad##_y = border_index(y, source.height, border);                                   \
    if (quad##_y >= 0 && (x) >= 0 && (x) + 4 <= source.width)                                      \
        quad = fetch_quad(source, x, quad##_y);                                                    \
    else if (quad##_y >= 0)                                                                        \
        FOR_PIXELS (place, 4) {                                                                    \
            const int inside = border_index((x) + place, source.width, border);                    \
            quad.at[place] = inside < 0 ? (float4)(0) : fetch(source, inside, quad##_y);           \
        }

/* A loop of constant length whose arrays stay in registers. */
#define FOR_RUN(i, count) UNROLL for (int i = 0; i < (count); i++)
