/* A result as CSV: a row for a value, for each record of a list, or for each row of a matrix.
 * All text in it is a manifest's identifier, so nothing needs quoting. */
#ifndef CLI_IO_TABLE_H
#define CLI_IO_TABLE_H

#include <pinhole/pinhole.h>

#include <stdio.h>

void csv_write_header(FILE *file, const ph_result *result);
void csv_write(FILE *file, const ph_result *result, const ph_pin_info *pin, double time);

#endif
