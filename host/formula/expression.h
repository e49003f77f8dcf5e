/* Parsing an expression, straight into terms. docs/formulas.md describes the language. */
#ifndef FORMULA_EXPRESSION_H
#define FORMULA_EXPRESSION_H

#include "formula/reader.h"

enum {
    MAX_FORMULA_DEPTH = 64,
    MAX_FORMULA_TERMS = 10000,
    MAX_NETWORK_TERMS = 1000000,
};

/* Reads on to the first token that cannot continue it. */
struct quantity read_expression(struct reader *reader);
/* A reader for the text of a string input. */
struct reader reader_of_input(const struct reader *outer, const struct variable *input);
/* All of that text, as one expression. */
struct quantity read_input(const struct reader *outer, const struct variable *input);

#endif
