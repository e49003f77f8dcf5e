/* What every command asks of libpinhole. */
#ifndef CLI_LIBRARY_H
#define CLI_LIBRARY_H

#include "cli/options.h"

/* Where libpinhole is, with all else of the installation around it. */
const char *library_folder(struct arena *arena);
/* The arena owns the context. Prints the warnings about nodes. */
ph_status open_context(const struct options *options, ph_context **context);
/* A ph_graph_desc.on_log that writes to standard error. */
void print_log(void *user, const ph_diagnostic *diagnostic);

#endif
