/* What correlation.h and correlation.cl must agree on. */
#ifndef NODES_FREQUENCY_CONSTANTS_H
#define NODES_FREQUENCY_CONSTANTS_H

#define DIRECT_ROWS 4
#define WEIGHING_GROUP 256

#endif
