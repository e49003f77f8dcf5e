/* What --out names: something that takes a pin's results. */
#ifndef CLI_SINK_H
#define CLI_SINK_H

#include "cli/io/destination.h"
#include "cli/io/osc_address.h"
#include "cli/io/osc_send.h"
#include "cli/io/source.h"

enum sink_kind {
    SINK_IMAGE,
    SINK_NPY,
    SINK_JSON,
    SINK_VIDEO,
    SINK_RAW,
    SINK_LINES,
    SINK_CSV,
    SINK_OSC
};

/* What a run's results are made from. */
struct footage {
    struct media_rate rate;
    const struct source *picture, *sound; /* that a video takes after; either may be NULL */
    bool is_one_picture;                  /* so a .gif is a still */
};

struct sink {
    const struct options *options;
    const char *name;
    struct footage footage;
    ph_pin_info pin;
    enum sink_kind kind;
    int unread;        /* requests */
    bool is_cut_short; /* so it must replace no file */
    bool has_written, has_failed, has_warned;
    uint64_t frames; /* written */

    struct destination *destination; /* of all that is one file for many frames */
    const struct media_module *media;
    struct media_writer *writer;
    struct osc_sender *sender;
    struct osc_scale scale;
};

/* The options' arena owns it. Nothing has its name until sink_finish(). */
ph_status sink_open(const struct options *options, const ph_pin_info *pin, const char *name,
                    const struct footage *footage, struct sink **sink);
/* Whether only the last frame is wanted. */
bool sink_is_single(const struct sink *sink);
ph_status sink_write(struct sink *sink, const ph_result *result, struct media_span span);
ph_status sink_finish(struct sink *sink);

#endif
