/* The records that lists are made of, laid out as OpenCL C lays out a struct. */
#ifndef MODEL_RECORD_H
#define MODEL_RECORD_H

#include "base/json.h"

#include <pinhole/pinhole.h>

/* Reads NAME.record.json; NULL and errors on failure. */
const ph_record *record_read(struct arena *arena, const char *path);
/* Of a field as a record or a manifest declares it. Reports any errors. */
ph_type record_field_type(struct arena *arena, const cJSON *json, const char *path);
/* A record of these fields, whose offsets it works out. It keeps the names, not copies. */
ph_record *record_of_fields(struct arena *arena, const char *name, const ph_field *fields,
                            int count);

const ph_field *record_field(const ph_record *record, const char *name);
bool record_equal(const ph_record *a, const ph_record *b);

#endif
