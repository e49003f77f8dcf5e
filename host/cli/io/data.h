/* Frames and results as NumPy files and as JSON. Neither needs FFmpeg. */
#ifndef CLI_DATA_H
#define CLI_DATA_H

#include "cli/cli.h"

/* pixels.c */

enum scalar { SCALAR_U8, SCALAR_U16, SCALAR_I32, SCALAR_F16, SCALAR_F32, SCALAR_F64 };

/* What an inner format or a matrix's element is made of. A complex number has two channels. */
enum scalar scalar_of(ph_format format);
int scalar_bytes(enum scalar scalar);
/* The level that stands for an intensity of 1. */
double scalar_top(enum scalar scalar);
int channels_of(ph_format format);
double scalar_load(enum scalar scalar, const void *at);
/* One channel as it is stored: a level, not an intensity. */
double result_at(const ph_result *result, int x, int y, int channel);
/* The same, with an image's levels brought to 0..1. */
double result_value_at(const ph_result *result, int x, int y, int channel);
/* An image as the media module writes stills: as it is, but for halves, which become floats.
 * Free `*owned` afterwards. */
ph_status result_as_still(const ph_result *result, ph_frame *frame, void **owned);
/* The same for a video: labels become 16-bit levels too, and two channels red and green. */
ph_status result_as_picture(const ph_result *result, ph_frame *frame, void **owned);

/* npy.c */

/* Reads an array for an image or matrix pin. A fourth dimension, in front, counts frames, and
 * each starts ph_format_bytes() after the last. */
ph_status npy_read(struct arena *arena, const char *path, ph_type type, ph_frame *frame,
                   int64_t *count);
ph_status npy_write(const char *path, const ph_result *result);

/* json_data.c */

/* The shortest decimal that is this float, so that 0.1 is not written as 0.10000000149. */
double shortest_float(double number);
/* The name of an enum's value; NULL for anything else. */
const char *result_option(const ph_result *result, const ph_pin_info *pin);
/* A new tree; NULL if memory runs out. */
cJSON *numbers_to_json(ph_type type, const double *numbers);
cJSON *result_to_json(const ph_result *result, const ph_pin_info *pin);
const ph_field *find_field(const ph_record *record, const char *name);
void field_numbers(const ph_result *result, int row, const ph_field *field, double *numbers);
/* Rows of numbers or pixels for an image or matrix; objects for a list. `format` may be none. */
ph_status json_to_frame(struct arena *arena, const cJSON *json, const ph_pin_info *pin,
                        ph_format format, const char *where, ph_frame *frame);

#endif
