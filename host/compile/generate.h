/* Writing OpenCL C. No name that a user chose gets into a program, only those in nodes' code. */
#ifndef COMPILE_GENERATE_H
#define COMPILE_GENERATE_H

#include "compile/compiler.h"

/* A program in the making, in the order that its parts will stand. */
struct program_text {
    struct arena *arena;
    struct text records, libraries, pixel_functions, chains, own_code, kernels;
    struct map included;  /* records and libraries, by name */
    struct map declared;  /* the names that those libraries declare */
    struct map functions; /* the names of chains and kernels, by their text */
    int pixel_function_count;
    bool has_chains, has_odd_images;
};

/* generate_program.c */

void generate_programs(struct compiler *compiler);
/* Adds a pixel function's code, apart from all other nodes', and returns its name there. */
const char *add_pixel_function(struct program_text *program, const struct call *call);
/* The name of the record's struct, which is declared if need be. */
const char *record_type(struct program_text *program, const ph_record *record);
/* Adds `head` NAME `tail` to `part`, unless it is there already, and returns NAME. */
const char *add_function(struct program_text *program, struct text *part, const char *stem,
                         const char *head, const char *tail);

/* generate_kernel.c */

/* Adds the pass's kernel and its chains, and returns the kernel's name. */
const char *add_kernel(struct program_text *program, const struct pass *pass);
/* The kernel's variable for an argument, or the argument's value if it is a literal. */
const char *operand_name(struct program_text *program, const struct pass *pass,
                         const struct argument *argument);
const char *operand_type(struct program_text *program, const struct argument *argument);
/* How a value or a record's field lies in memory. */
const char *stored_type(ph_type type);
const char *format_macro(struct arena *arena, ph_format format);
/* An expression for numbers of this type, the same in every locale. */
const char *literal(struct arena *arena, ph_type type, const double *numbers);

/* generate_chain.c */

/* Adds the function behind fetch() or emit() for a Source or Sink, and returns the call to it. */
const char *add_chain(struct program_text *program, const struct pass *pass,
                      const struct argument *owner);

#endif
