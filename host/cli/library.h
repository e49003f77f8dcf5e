/* What every command asks of libpinhole. */
#ifndef CLI_LIBRARY_H
#define CLI_LIBRARY_H

#include "cli/options.h"

/* Where libpinhole is, with all else of the installation around it. */
const char *library_folder(struct arena *arena);
/* The arena owns the context. Prints the warnings about nodes. */
ph_status open_context(const struct options *options, ph_context **context);
/* The name of the set's first image, where "output" goes first; NULL if it has none. */
const char *first_image(const ph_graph *graph, ph_pin_set set);

#endif
