/* Turns each live node into passes, with the conversions that its inputs need. */
#ifndef COMPILE_LOWER_H
#define COMPILE_LOWER_H

#include "compile/compiler.h"

void lower_nodes(struct compiler *compiler);

#endif
