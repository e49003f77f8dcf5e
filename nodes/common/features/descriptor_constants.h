/* What descriptors.h and descriptors.cl must agree on. */
#ifndef NODES_FEATURES_DESCRIPTOR_CONSTANTS_H
#define NODES_FEATURES_DESCRIPTOR_CONSTANTS_H

/* At the end of each row of a DescriptorCollection. */
#define ORIGIN_BYTES 8

#endif
