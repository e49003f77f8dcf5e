/* The lists and stills that a graph's file gives its inputs. */
#ifndef COMPILE_STATED_H
#define COMPILE_STATED_H

#include "compile/compiler.h"

/* For an image or list input that has text. NULL and an error on failure. */
const struct stated_data *read_stated(struct compiler *compiler, const struct terminal *input);

#endif
