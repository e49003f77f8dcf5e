/* Terms as OpenCL C. */
#ifndef COMPILE_TERM_TEXT_H
#define COMPILE_TERM_TEXT_H

#include "formula/quantity.h"

/* Declares them, on one line, and gives each its spelling. They are in order. A leaf that is no
 * literal and has no code of its own must have been spelt already, as must all that the host
 * computes. */
void declare_terms(struct text *text, const term_list *terms);
#endif
