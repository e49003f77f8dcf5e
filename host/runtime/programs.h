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

/* NVIDIA's driver locks a context while it assembles a program, which would hold up the frames for
 * tens of milliseconds or more. So a build beside running frames is first done in a second context,
 * made for that, after which the driver has the result in its own cache. Other drivers need none
 * of this. A failure is left for program_get() to report. */
void program_rehearse(const struct device *device, const char *source);

#endif
