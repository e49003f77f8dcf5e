/* Puts together one program for each stage, from the nodes' code and what it includes.
 * No name that a user chose gets into a program, only those in nodes' code. */
#ifndef COMPILE_GENERATE_PROGRAM_H
#define COMPILE_GENERATE_PROGRAM_H

#include "compile/compiler.h"

void generate_programs(struct compiler *compiler);

#endif
