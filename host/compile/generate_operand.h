/* A pass's operands, as a kernel's variables. */
#ifndef COMPILE_GENERATE_OPERAND_H
#define COMPILE_GENERATE_OPERAND_H

#include "compile/program_text.h"

/* The kernel's variable for an argument, or the argument's value if it is a literal. */
const char *operand_name(struct program_text *program, const struct pass *pass,
                         const struct argument *argument);
const char *operand_type(struct program_text *program, const struct argument *argument);
/* An expression for operand number `n`, made of the kernel's real arguments. */
const char *operand_value(struct program_text *program, const struct argument *argument, int n);

#endif
