/* A kernel that computes terms, and the parameters that it needs for their leaves. */
#ifndef COMPILE_FORMULA_KERNEL_H
#define COMPILE_FORMULA_KERNEL_H

#include "compile/compiler.h"

/* Values on the device that one kernel reads or writes. Each takes an argument. */
enum { MAX_KERNEL_RESULTS = 128 };

struct formula_kernel {
    struct compiler *compiler;
    const char *label;
    struct function *function;
    resource_list operands; /* one for each parameter */
    struct text code;
};

struct formula_kernel formula_kernel_begin(struct compiler *compiler, const char *name,
                                           const char *label);
/* Returns the parameter's name. Without one, it gets a number. */
const char *formula_kernel_take(struct formula_kernel *kernel, struct parameter parameter,
                                struct resource *operand);
/* Adds code after which each of the roots has a spelling. Call it once, after taking the rest. */
void formula_kernel_compute(struct formula_kernel *kernel, const term_list *roots);

/* A setting that the host keeps at the value of these terms. */
struct resource *add_computed_setting(struct compiler *compiler, const char *name, ph_type type,
                                      const struct quantity *quantity);

#endif
