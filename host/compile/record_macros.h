/* What the host writes for a node's own kernels about its lists. */
#ifndef COMPILE_RECORD_MACROS_H
#define COMPILE_RECORD_MACROS_H

#include "compile/compiler.h"

/* PIN(item, index) for each input that holds a formula, and PIN_FROM(item) for each output that
 * adds fields. */
void define_record_macros(struct planned_node *node);

#endif
