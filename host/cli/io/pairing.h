/* Keeps a graph's sources in step. One of them leads, and each of its frames is a frame of the run.
 * The others show what they have at that time, whatever the order of the flags. */
#ifndef CLI_PAIRING_H
#define CLI_PAIRING_H

#include "cli/io/source.h"

struct pairing {
    ph_graph *graph;
    LIST(struct source) sources; /* in the order of the graph's inputs */
    struct source *lead;         /* the fastest file or pipe, else the fastest camera, else NULL */
    struct media_rate rate;
    bool has_live_source;

    struct media_span span; /* of the frames that were last fed */
    int64_t frames;         /* fed in this round */
    double round_start;
    bool is_flowing; /* the last feed had a frame */
};

/* Opens what --in names. The options' arena owns it all. */
ph_status pairing_open(struct pairing *pairing, const struct options *options, ph_graph *graph);
/* Feeds the next frames: PH_OK, PH_BUSY while there are none yet, MEDIA_END, or a failure. */
ph_status pairing_feed(struct pairing *pairing);
/* Starts another round, while the time runs on. MEDIA_END if a source cannot be read again. */
ph_status pairing_rewind(struct pairing *pairing);

/* The source that a written video takes after, and the one that gives its sound. Or NULL. */
const struct source *pairing_picture_source(const struct pairing *pairing);
const struct source *pairing_sound_source(const struct pairing *pairing);

#endif
