/* --panel: the running patch in a browser. Thread: the one that drives the graph. */
#ifndef CLI_PANEL_H
#define CLI_PANEL_H

#include "cli/io/control.h"

/* The options' arena owns it. It keeps the graph's warnings from now on. */
struct panel *panel_create(const struct options *options);
/* Listens, prints where, and opens a browser if the options say so. */
ph_status panel_start(struct panel *panel, ph_context *context, struct control *control);
/* No edit may take away what a window shows: that pin, or with NULL the main picture. */
void panel_add_window(struct panel *panel, const char *pin);

/* Between two frames: does what pages have asked. Returns whether that calls for another frame
 * even if the sources stand still. */
bool panel_serve(struct panel *panel);
/* For ph_graph_desc.on_pass and on_log. */
void panel_count_pass(struct panel *panel, const ph_pass_time *time);
void panel_note(struct panel *panel, const ph_diagnostic *diagnostic);

/* For --watch. Edits stay, unless the graph's own file has changed; then those that were not saved
 * go into a file of their own first. */
ph_status panel_reload(struct panel *panel);

/* Stops listening. Edits that were not saved go into a file of their own. */
ph_status panel_finish(struct panel *panel);

#endif
