/* A record's fields as a formula sees them. In the kernel, the record is `item`, at `index`. */
#ifndef COMPILE_RECORD_SCOPE_H
#define COMPILE_RECORD_SCOPE_H

#include "compile/compiler.h"
#include "formula/scope.h"

/* NULL if there is none. */
struct terminal *first_list(const terminal_list *terminals);
const ph_record *record_on(const struct compiler *compiler, const struct terminal *terminal);

/* The kernel's variable of that name and type. */
struct quantity named_quantity(struct sheet *sheet, const char *code, ph_type type);
/* One for each of the record's fields. */
struct quantity *item_fields(struct sheet *sheet, const ph_record *record);

#endif
