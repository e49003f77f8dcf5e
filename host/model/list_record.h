/* Which record a list pin carries, where that follows from what is linked to its node. */
#ifndef MODEL_LIST_RECORD_H
#define MODEL_LIST_RECORD_H

#include "model/network.h"

/* What a list holds; NULL for another type, or if memory runs out. */
const ph_record *terminal_record(const struct network *network, struct terminal *terminal);

/* The name of a field that a node's output adds: the member's key, or the text of the node's string
 * input of that name. */
const char *added_field_name(const struct terminal *output, const cJSON *member);
/* Whether OpenCL C can have a field of that name. */
bool is_field_name(const char *name);
/* `base` with the fields that the output adds and it lacks. NULL if memory runs out. */
const ph_record *record_with_additions(const struct network *network, const struct terminal *output,
                                       const ph_record *base);

#endif
