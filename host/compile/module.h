/* The host's side of node.h. */
#ifndef COMPILE_MODULE_H
#define COMPILE_MODULE_H

#include "compile/compiler.h"

extern const ph_host module_host;

#endif
