/* What scan.h and scan.cl must agree on. */
#ifndef NODES_SCAN_CONSTANTS_H
#define NODES_SCAN_CONSTANTS_H

#define SCAN_GROUP 256

#endif
