/* What top_k.h and top_k.cl must agree on. */
#ifndef NODES_TOP_K_CONSTANTS_H
#define NODES_TOP_K_CONSTANTS_H

#define TOP_K_GROUP 256
#define TOP_K_RUN 2048 /* candidates that a group sorts at a time */

#endif
