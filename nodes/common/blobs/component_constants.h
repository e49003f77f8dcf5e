/* What components.h and union_find.cl must agree on. */
#ifndef NODES_COMPONENT_CONSTANTS_H
#define NODES_COMPONENT_CONSTANTS_H

#define COMPONENT_TILE_WORDS 2 /* join_tiles relies on that */
#define COMPONENT_TILE_ROWS 32
#define RUNS_IN_WORD 16

#endif
