/* A batch's files as they were at one moment, each with its job and any reason to refuse it. */
#ifndef CLI_IO_LISTING_H
#define CLI_IO_LISTING_H

#include "cli/io/jobs.h"

struct listing {
    struct arena arena; /* owns all the rest */
    const struct options *options;
    bool is_of_pictures; /* so a folder's sidecars and notes are passed over */
    job_list jobs;
    string_list sidecars;
    struct map destinations; /* from each job's file to the state that they were in */
    struct map clashes;
};

/* An empty one, which the options' arena owns. */
struct listing *listing_create(const struct options *options, bool is_of_pictures);
/* Lists the files. Refuses a pattern with none, two jobs that would write one file, and one that
 * would write an input. */
ph_status listing_check_all(struct listing *listing);
/* The same for one job of a queue. The files are listed again only if that job's file or one of
 * its destinations is new, or before it is refused. */
ph_status listing_check_one(struct listing *listing, struct arena *scratch, const struct job *job);

#endif
