/* A kernel's arguments, as the compiler declares them and the executor sets them.
 *
 * Each argument costs a launch time, so all numbers travel together. In order, they are:
 *
 *     int16s       each operand's words in turn
 *     a buffer     the parameter block, if an operand lies there
 *     memory       of each operand that has any
 *     two more     where the device reports progress; see runtime/progress.h */
#ifndef COMPILE_SIGNATURE_H
#define COMPILE_SIGNATURE_H

#include "base/text.h"
#include "compile/plan.h"

enum { WORDS_IN_A_VECTOR = 16 };

/* A setting's value, a result's offset in the block, or an int4 of layout. A YUV frame adds an int4
 * of its colour space and planes. */
int operand_words(const struct resource *resource);
/* At least one. */
int signature_vectors(const struct pass *pass);
bool signature_has_block(const struct pass *pass);

static inline bool operand_has_memory(const struct resource *resource)
{
    return !is_value(resource) && resource->storage != STORAGE_FUSED;
}

/* Writes the parameters, opens the body, and there names operand N's parts: ph_N_value,
 * ph_N_offset, or ph_N_data, ph_N_layout and ph_N_yuv. */
void add_signature(struct text *text, const struct pass *pass, bool reports_progress);

#endif
