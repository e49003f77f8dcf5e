/* What search.h and search.cl must agree on. */
#ifndef NODES_FEATURES_SEARCH_CONSTANTS_H
#define NODES_FEATURES_SEARCH_CONSTANTS_H

#define SEARCH_GROUP 128
#define SLICES 32

#endif
