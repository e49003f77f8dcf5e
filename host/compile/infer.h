/* Works out each pin's shape from the ports' shapes and the values that planning may see. */
#ifndef COMPILE_INFER_H
#define COMPILE_INFER_H

#include "compile/compiler.h"

void infer_shapes(struct compiler *compiler);

#endif
