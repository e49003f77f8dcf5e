/* What lucas_kanade.h and lucas_kanade.cl must agree on. */
#ifndef NODES_MOTION_CONSTANTS_H
#define NODES_MOTION_CONSTANTS_H

/* The work-items that follow one point. */
#define WINDOW_COLUMNS 32
#define WINDOW_ROWS 4

#endif
