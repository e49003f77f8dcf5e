/* Putting vectors together, and taking them apart. */
#ifndef FORMULA_MEMBERS_H
#define FORMULA_MEMBERS_H

#include "formula/reader.h"

/* After the dot: a swizzle such as xy or rgb, or a rect's width or height. */
struct quantity read_member(struct reader *reader, const struct quantity *whole);
/* After the opening bracket. */
struct quantity read_element(struct reader *reader, const struct quantity *whole);
/* After the dot that follows an enum's name: whether it has that option. */
struct quantity read_option(struct reader *reader, const struct variable *choice);

/* Whether it is vec2, color or the like. */
bool is_constructor(const char *name);
void constructors_offer(struct guess *guess);
struct quantity construct(const struct reader *reader, const char *name,
                          const struct quantity *parts, int part_count);

#endif
