/* A list that is written out in a graph. Each record is an object, or its first fields' numbers as
 * in [x, y]. Records that have a `contour` may also come in groups, which it then numbers. */
#ifndef MODEL_WRITTEN_LIST_H
#define MODEL_WRITTEN_LIST_H

#include "model/record.h"

/* Reads the JSON `text`, and returns how many records it has; -1 and an error if it is wrong.
 * Unless `records` is NULL, they are written there, into zeroed memory. */
int written_list_read(const char *text, const ph_record *record, void *records, const char *where);

#endif
