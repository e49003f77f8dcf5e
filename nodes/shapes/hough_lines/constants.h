/* What the plan and the kernels must agree on. */
#ifndef NODES_HOUGH_LINES_CONSTANTS_H
#define NODES_HOUGH_LINES_CONSTANTS_H

#define VOTING_GROUP 256
#define BALLOT 4096 /* the distances whose votes a group counts in local memory */

#define STRIDE 16 /* the steps along a band whose pixels are loaded at once */
#define RIM 64    /* of empty pixels on each side, so that those loads need no check */

#define MOST_SECTIONS 32 /* into which a band's steps are cut, for screening */

#endif
