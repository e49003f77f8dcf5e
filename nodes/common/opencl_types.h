/* OpenCL C's types, so that a plan can take the size of a struct in a constants.h.
 * Include this before that file. */
#ifndef NODES_OPENCL_TYPES_H
#define NODES_OPENCL_TYPES_H

typedef unsigned int uint;

typedef struct {
    _Alignas(8) int x;
    int y;
} int2;

typedef struct {
    _Alignas(8) float s[2];
} float2;

typedef struct {
    _Alignas(16) float s[4];
} float4;

typedef struct {
    _Alignas(32) float s[8];
} float8;

#endif
