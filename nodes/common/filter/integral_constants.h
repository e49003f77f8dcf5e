/* What integral.h and integral.cl agree on. */
#ifndef NODES_INTEGRAL_CONSTANTS_H
#define NODES_INTEGRAL_CONSTANTS_H

enum {
    INTEGRAL_BAND = 16,    /* rows */
    INTEGRAL_SEGMENT = 16, /* work-items; a group has this many segments */
};

#endif
