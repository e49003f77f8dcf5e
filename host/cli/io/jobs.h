/* A batch's work: for each file of a folder or pattern, the options of a run of its own. */
#ifndef CLI_JOBS_H
#define CLI_JOBS_H

#include "cli/options.h"

struct job {
    const char *file;
    const char *name;                /* what {name} stands for */
    assignment_list inputs, outputs; /* with that file, and with {name} and {ext} filled in */
};

typedef LIST(const struct job) job_list;

/* The --in that names the files, or NULL if this is no batch. */
const struct assignment *batch_source(const struct options *options);
/* Refuses the flags and destinations that make no sense for many files. */
ph_status check_batch(const struct options *options);

/* NULL and an error if the file is not where the batch's are. */
const struct job *job_for(struct arena *arena, const struct options *options, const char *file);
/* Whether each destination is there, and no older than the sources. A sequence never counts. */
bool job_is_finished(const struct job *job);

#endif
