/* Values and lists out over OSC and TUIO, and pins set from OSC. */
#ifndef CLI_OSC_H
#define CLI_OSC_H

#include "cli/cli.h"

struct osc_sender;
struct osc_listener;

/* What TUIO needs to turn pixels and frames into its own units. */
struct osc_scale {
    double width, height, frames_per_second;
};

/* osc_address.c */
bool is_osc_url(const char *name);
/* Reads HOST:PORT, PORT or HOST, and leaves what is missing as it was. False if there is then no
 * port from 1 to 65535. */
bool split_place(struct arena *arena, const char *place, const char **host, const char **port);

/* osc_send.c. The arena owns the sender. `url` is osc://HOST:PORT[/ADDRESS] or tuio://HOST[:PORT].
 */
ph_status osc_open(struct arena *arena, const char *url, const ph_pin_info *pin,
                   struct osc_sender **sender);
ph_status osc_send(struct osc_sender *sender, const ph_result *result, const ph_pin_info *pin,
                   const struct osc_scale *scale);

/* osc_listen.c. `place` is PORT or HOST:PORT. */
ph_status osc_listen(struct arena *arena, const char *place, struct osc_listener **listener);
/* Sets the pins that have been sent, and returns whether there were any. Mistakes are printed. */
bool osc_receive(struct osc_listener *listener, ph_graph *graph);

#endif
