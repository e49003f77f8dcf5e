/* Reads a .cube file, as Adobe specified it and as DaVinci Resolve extends it. */
#ifndef NODES_LUT_3D_CUBE_H
#define NODES_LUT_3D_CUBE_H

#include <pinhole/node.h>

struct color_table {
    int32_t side; /* 0 if the file has no such table */
    int32_t count;
    double lowest[3], highest[3]; /* the colours of its first and last entries */
    float (*entries)[4];          /* red changes fastest */
};

/* The curves apply first. */
struct cube {
    struct color_table curves, lattice;
};

/* Its memory is from ph_allocate(). Fails the node, with the file and the line, if it cannot. */
struct cube read_cube(ph_node *node, const char *path);

#endif
