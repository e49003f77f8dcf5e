/* What the plan and the kernels must agree on. */
#ifndef NODES_DRAW_BLOBS_CONSTANTS_H
#define NODES_DRAW_BLOBS_CONSTANTS_H

/* A blob's strokes. The last are the bars of its id, as on a seven-segment display. */
enum { BOX, DOT, HEADING, FIRST_BAR, BARS = 7, DIGITS = 5 };

enum { PLAIN_STROKES = HEADING, TRACKED_STROKES = FIRST_BAR + DIGITS * BARS };

#endif
