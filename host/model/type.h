/* Facts about the types of pins. */
#ifndef MODEL_TYPE_H
#define MODEL_TYPE_H

#include <pinhole/types.h>

#include <stdbool.h>

enum { TYPE_COUNT = PH_TYPE_BYTES + 1 };

/* As JSON writes it; NULL for what no pin can be. */
const char *type_name(ph_type type);
ph_type type_named(const char *name);
/* With its article: "an image". */
const char *type_phrase(ph_type type);
/* How a value of it is written, for messages: "[x, y]". */
const char *type_form(ph_type type);
int type_numbers(ph_type type);
/* An image, matrix, list or plain memory, as opposed to a value. */
bool type_is_data(ph_type type);
/* Stored on the device as an int, not as floats. */
bool type_is_whole(ph_type type);
/* A bool or a bang. */
bool type_is_switch(ph_type type);
/* Whether an output of one type can be linked to an input of the other. */
bool type_converts(ph_type from, ph_type to);
/* Whether that only repeats a number or takes it as it is, so that nothing has to be computed. */
bool type_widens(ph_type from, ph_type to);
/* Whether a graph's value for it is text: a string, a still's path, or a list's records as JSON. */
bool type_has_text(ph_type type);

#endif
