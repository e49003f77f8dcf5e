/* The file that the running graph is saved in, and whether it has been. */
#ifndef CLI_PANEL_SAVING_H
#define CLI_PANEL_SAVING_H

#include "base/os.h"
#include "cli/panel/request.h"

struct saving {
    ph_graph *graph;
    char path[OS_PATH_BYTES]; /* "" until it has one */
    uint64_t file_stamp;      /* when the file was last read or written */
    uint64_t saved_hash;      /* of the document then */
    uint64_t rescued_hash;    /* of the last that went into a file of its own */
    const char *source; /* the file that a reload reads, which Save As does not change; or "" */
    uint64_t source_stamp;
};

/* Of the graph's document, with its present values. */
uint64_t document_hash(ph_graph *graph);

/* `subject` is what the graph was opened from, and may be NULL. */
void saving_open(struct saving *saving, ph_graph *graph, const char *subject);
/* To the request's `path`, or else the graph's own. Unless it says `overwrites`, a file with
 * someone else's work in it is left alone, and the answer has a `question`. */
ph_status saving_save(struct saving *saving, struct request *request);
/* Puts what has not been saved into a new file, and gives a message that says so; else NULL. */
ph_status saving_rescue(struct saving *saving, struct arena *arena, const char **message);

/* Whether another program has written the file that the graph was opened from. */
bool saving_source_has_changed(const struct saving *saving);
/* The graph is now what that file says. */
void saving_note_reloaded(struct saving *saving);

#endif
