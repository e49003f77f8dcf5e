/* Steps that the plans of many nodes take. */
#ifndef NODES_PLAN_H
#define NODES_PLAN_H

#include <pinhole/node.h>

#include <stdio.h>

static inline void define_number(ph_node *node, const char *name, int32_t number)
{
    char text[16];
    snprintf(text, sizeof(text), "%d", number);
    ph_define(node, name, text);
}

/* Launches a kernel whose work-items each take four pixels of a row, over the pin "input". */
static inline void launch_quads(ph_node *node, ph_kernel_pass pass)
{
    const ph_shape size = ph_shape_of(node, "input");
    pass.grid[0] = ph_pieces(size.width, 4);
    pass.grid[1] = size.height;
    ph_launch(node, &pass);
}

#endif
