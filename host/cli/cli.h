/* What the command's files share. They report errors as the library does inside, and main()
 * prints them. Whatever lasts as long as the command lives in one arena. */
#ifndef CLI_CLI_H
#define CLI_CLI_H

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "media/media.h"

#include <pinhole/pinhole.h>

/* PIN=TEXT */
struct assignment {
    const char *pin, *text;
};

typedef LIST(struct assignment) assignment_list;

struct options {
    struct arena *arena;
    const char *subject; /* the GRAPH, NAME or DIR */
    assignment_list inputs, values, outputs;
    string_list node_folders;
    const char *device, *raw, *stats, *trace, *screenshot, *interop, *kind, *listen;
    int64_t frames;         /* 0 unless given */
    struct media_rate rate; /* likewise */
    bool no_fuse, offscreen, require_zero_copy, watch, dot, source, json;
};

struct command {
    const char *name;
    const char *subject; /* as the help shows it; in brackets if optional */
    const char *summary;
    const char *flags; /* the names of those that it takes, separated by spaces */
    ph_status (*run)(const struct options *options);
};

/* options.c */
ph_status options_parse(struct options *options, const struct command *command, char **arguments);
void options_print_help(const struct command *command);

ph_status command_run(const struct options *options);
ph_status command_view(const struct options *options);
ph_status command_check(const struct options *options);
ph_status command_plan(const struct options *options);
ph_status command_nodes(const struct options *options);
ph_status command_devices(const struct options *options);
ph_status command_tune(const struct options *options);
ph_status command_new(const struct options *options);
ph_status command_test(const struct options *options);

/* interrupts.c */
void catch_interrupts(void);
/* Whether Ctrl-C has been pressed since. */
bool is_interrupted(void);

/* status.c. The first two pass a status on, with its library's message if it is a failure. */
ph_status from_library(ph_status status);
ph_status from_interop(int32_t result);
/* errno's reason. */
ph_status file_error(ph_status status, const char *path);

/* library.c */
/* Where libpinhole is, with all else of the installation around it. */
const char *library_folder(struct arena *arena);
/* The arena owns the context. Prints the warnings about nodes. */
ph_status open_context(const struct options *options, ph_context **context);
/* The name of the set's first image, where "output" goes first; NULL if it has none. */
const char *first_image(const ph_graph *graph, ph_pin_set set);

/* media.c */
/* Loads the FFmpeg module on first use. NULL and an error that mentions `wanted` if it cannot. */
const struct media_module *media(struct arena *arena, const char *wanted);
ph_status from_media(ph_status status);

/* destination.c: prints the tree to the file, or to standard output for "-", and deletes it. */
ph_status write_json(cJSON *json, const char *path);

#endif
