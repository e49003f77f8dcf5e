/* What the plan and the kernels must agree on. */
#ifndef NODES_CONTOURS_CONSTANTS_H
#define NODES_CONTOURS_CONSTANTS_H

/* Of pointer jumping, in one launch. */
#define JUMPS 16

/* One for each word of the mask. */
typedef struct {
    uint sides[4]; /* for each, the pixels of a word that are left by it */
    int before;    /* the visits of earlier words */
} Exits;

/* A stay of a border at one pixel. */
typedef struct {
    int2 pixel;
    int next;     /* LOST if there was no room for that one */
    int may_hole; /* if this is its contour's first visit, the contour is a hole's */
} Visit;

/* A stretch of a border, from one visit up to just before `end`. */
typedef struct {
    int end;
    int head; /* its lowest visit, or LOST if the border is incomplete */
    uint to_head, length;
} Span;

/* A visit, in the order of its contour. */
typedef struct {
    int2 pixel;
    int contour;
    short is_first, is_kept;
} TracePoint;

/* What a point knows while its contour is cut into chords. */
typedef struct {
    int from, to;  /* its chord's ends; `from` is SETTLED once the point's fate is known */
    uint distance; /* from the chord: the bits of a float, or 0 within the tolerance */
    /* Of the chord that starts at this point. */
    uint farthest;
    int cut;
} Chord;

#endif
