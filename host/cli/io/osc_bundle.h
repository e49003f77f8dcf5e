/* Messages gathered into bundles, and sent to one place over UDP. */
#ifndef CLI_IO_OSC_BUNDLE_H
#define CLI_IO_OSC_BUNDLE_H

#include "base/error.h"

#include <lo/lo.h>

struct osc_line {
    const char *url, *host, *port;
    lo_address address;
    lo_bundle bundle; /* that is being filled */
    bool is_failing;
};

/* Reads HOST:PORT from `url`, and gives the path that follows. `usual_port` may be NULL. */
ph_status osc_line_open(struct arena *arena, const char *url, const char *usual_port,
                        struct osc_line *line, const char **path);
/* Adds an empty message to the bundle, for the caller to fill. */
ph_status osc_begin(struct osc_line *line, const char *path, lo_message *message);
void osc_add_numbers(lo_message message, ph_type type, const double *numbers);
size_t osc_bundle_bytes(const struct osc_line *line);
/* Sends the bundle. A failure is only a warning, given once until the line works again. */
void osc_flush(struct osc_line *line);

/* A bundle is best sent once it passes this, so that it fits one Ethernet frame as a rule. */
enum { OSC_FULL_BUNDLE_BYTES = 1200 };

#endif
