/* Compiled programs, cached in memory and on disk by source, options, device and driver.
 * Safe to use from several threads. */
#ifndef RUNTIME_PROGRAMS_H
#define RUNTIME_PROGRAMS_H

#include "runtime/device.h"

/* `folder` may be NULL, and must outlive the cache. Gives NULL if memory runs out. */
struct program_cache *program_cache_create(const char *folder);
void program_cache_destroy(struct program_cache *cache);

/* The caller releases the program. `where` begins the message if it does not compile. */
ph_status program_get(const struct device *device, const char *source, const char *where,
                      cl_program *program);

#endif
