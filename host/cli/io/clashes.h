/* The jobs of a batch that would write over an input or a sidecar, or where another job writes. */
#ifndef CLI_IO_CLASHES_H
#define CLI_IO_CLASHES_H

#include "cli/io/jobs.h"

/* From the file of each such job to a message. A sequence counts with every number. */
struct map find_clashes(struct arena *arena, const job_list *jobs, const string_list *sidecars);

#endif
