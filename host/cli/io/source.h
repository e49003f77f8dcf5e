/* What --in names: something that gives a port its frames. */
#ifndef CLI_SOURCE_H
#define CLI_SOURCE_H

#include "cli/options.h"

struct source {
    const char *port, *name;
    const ph_graph *graph;
    struct media_source wanted;
    struct media_info info;
    struct media_rate rate; /* its own, else that of --rate, else zero */
    ph_frame frame;         /* the latest; of no height until there is one */
    struct media_look look;
    struct media_span span, fed; /* of the latest, and of the last that was fed */
    int64_t index;               /* of the next */
    bool is_fresh;               /* the latest has not been fed yet */
    bool is_late;                /* it had none when it was last asked */

    bool is_raw;
    size_t filled;      /* bytes of the raw frame that is coming */
    uint8_t *frames;    /* room for that, or all those of a .npy or .json file */
    struct arena array; /* for one such file of a sequence */
    const struct media_module *media;
    struct media_reader *reader;
};

/* The options' arena owns it. A JSON file for a value pin is set at once and gives NULL. */
ph_status source_open(const struct options *options, ph_graph *graph,
                      const struct assignment *assignment, struct source **source);
/* PH_OK with a new frame, PH_BUSY if there is none yet, MEDIA_END, or a failure. Even if it
 * `waits`, that is only for a moment. */
ph_status source_next(struct source *source, bool waits);
/* Waits for as long as the first frame takes. */
ph_status source_first(struct source *source);
/* MEDIA_END if it cannot be read again. */
ph_status source_rewind(struct source *source);
/* The files that a source of this name reads, in order. */
string_list source_files(struct arena *arena, const char *name);

#endif
