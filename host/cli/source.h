/* What --in names: something that gives a port its frames. */
#ifndef CLI_SOURCE_H
#define CLI_SOURCE_H

#include "cli/cli.h"

struct source {
    const char *port, *name;
    struct media_info info;
    ph_frame frame; /* the latest; of no height until there is one */
    double time;    /* its own, if `info` has a rate */
    int64_t index;  /* of the next */

    bool is_raw;
    uint8_t *frames; /* from a .npy or .json file, or room for a raw one */
    const struct media_module *media;
    struct media_reader *reader;
};

/* The options' arena owns it. A JSON file for a value pin is set at once and gives NULL. */
ph_status source_open(const struct options *options, ph_graph *graph,
                      const struct assignment *assignment, struct source **source);
/* PH_OK with a new frame, PH_BUSY if a live source had none in time, MEDIA_END, or a failure. */
ph_status source_next(struct source *source);
ph_status source_rewind(struct source *source);

#endif
