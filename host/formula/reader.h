/* Reading a formula's text token by token, and giving up with a message that quotes it. */
#ifndef FORMULA_READER_H
#define FORMULA_READER_H

#include "formula/scope.h"

/* What the readers of one formula share. */
struct attempt {
    jmp_buf escape;
    int depth;      /* of brackets and operators within each other */
    int first_term; /* of this formula, in the sheet */
};

struct reader {
    struct scope *scope;
    struct attempt *attempt;
    enum audience audience;
    const char *text;
    /* The text is one of these: a file, an input's, or that of a function which `caller` calls. */
    const char *path;
    const struct pin *pin;
    const struct reader *caller;

    const char *taken;                 /* where the last token that was taken starts */
    const char *at;                    /* where the token starts */
    const char *token;                 /* "" at the end */
    const struct variable *last_input; /* whose expression this one has just used */
};

/* Finds the first token. */
void reader_start(struct reader *reader);
/* Returns the token, and goes on to the next. */
const char *reader_take(struct reader *reader);
/* Takes the token if it is this one. */
bool reader_accept(struct reader *reader, const char *token);
void reader_expect(struct reader *reader, const char *token);
const char *reader_take_name(struct reader *reader);

bool is_number_token(const char *token);
struct term *reader_take_number(struct reader *reader);

/* These set the scope's problem, and jump to the attempt's `escape`. */
_Noreturn void reader_fail(const struct reader *reader, const char *format, ...) PRINTF_LIKE(2);
/* The token is not what was `wanted`. */
_Noreturn void reader_fail_at_token(const struct reader *reader, const char *wanted);

#endif
