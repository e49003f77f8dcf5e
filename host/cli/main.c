#include "base/text.h"
#include "cli/commands/commands.h"
#include "cli/options.h"
#include "cli/status.h"

#include <stdio.h>
#include <stdlib.h>

enum { EXIT_FAILED = 1, EXIT_WRONG = 2 };

#define GRAPH_FLAGS "in set preset out raw color-space nodes no-fuse "
#define RUN_FLAGS                                                                                  \
    GRAPH_FLAGS                                                                                    \
    "frames start loop no-loop wait rate decoder codec quality alpha aspect no-audio device "      \
    "stats "                                                                                       \
    "trace listen oscquery panel "

static const struct command commands[] = {
    {"run", "GRAPH", "Runs a graph without a window.", RUN_FLAGS "browser resume list queue",
     command_run},
    {"view", "GRAPH", "Runs a graph and shows it through Vulkan.",
     RUN_FLAGS "browser window fullscreen offscreen screenshot interop require-zero-copy watch",
     command_view},
    {"edit", "[GRAPH]", "Runs a graph, or a new one, and opens it in a browser to be patched.",
     RUN_FLAGS, command_edit},
    {"check", "GRAPH", "Reports all that is wrong with a graph.", GRAPH_FLAGS, command_check},
    {"plan", "GRAPH", "Shows a graph's passes, conversions, transfers and memory.",
     GRAPH_FLAGS "dot source json", command_plan},
    {"nodes", "[NAME]", "Lists the nodes, or describes a node or graph.", "nodes json",
     command_nodes},
    {"devices", "", "Lists the devices, and how each shares textures.", "json", command_devices},
    {"cameras", "[NAME]", "Lists the cameras, with their modes and controls.", "json",
     command_cameras},
    {"tune", "", "Finds the fastest way to launch kernels on a device, and remembers it.", "device",
     command_tune},
    {"examples", "[DIR]", "Copies the examples to a folder, by default examples/.", "",
     command_examples},
    {"new", "NAME", "Writes a node that works at once, in a folder NAME.", "kind", command_new},
    {"test", "DIR", "Builds and tests the nodes in a folder.", "device nodes", command_test},
};

static void print_usage(FILE *to)
{
    fprintf(to, "Pinhole runs computer-vision node graphs on the GPU.\n\n");
    for (int i = 0; i < COUNT_OF(commands); i++)
        fprintf(to, "  pinhole %-8s %-7s  %s\n", commands[i].name, commands[i].subject,
                commands[i].summary);
    fprintf(to,
            "\nGRAPH is a graph file or the name of a node. Try: pinhole %s GaussianBlur\n"
            "`pinhole COMMAND --help` lists a command's flags.\n",
            CAN_VIEW ? "view" : "plan");
}

static bool is_help(const char *word)
{
    return same(word, "--help") || same(word, "-h");
}

struct invocation {
    struct arena arena;
    char **words;
};

static void dispatch(void *argument)
{
    struct invocation *invocation = argument;
    char **words = invocation->words;
    struct guess guess = {.wanted = words[0]};
    for (const struct command *command = commands; command < commands + COUNT_OF(commands);
         command++) {
        guess_consider(&guess, command->name);
        if (!same(command->name, words[0]))
            continue;
        for (char **word = words; *word; word++) {
            if (is_help(*word)) {
                options_print_help(command);
                return;
            }
        }
        struct options options = {.arena = &invocation->arena};
        if (options_parse(&options, command, words + 1) == PH_OK)
            command->run(&options);
        return;
    }
    INVALID("pinhole has no command \"%s\"%s", words[0], guess_hint(&guess));
}

int main(int count, char **arguments)
{
    const bool wants_help = count > 1 && (is_help(arguments[1]) || same(arguments[1], "help"));
    if (count < 2 || (wants_help && count == 2)) {
        print_usage(count < 2 ? stderr : stdout);
        return count < 2 ? EXIT_WRONG : 0;
    }
    if (same(arguments[1], "--version")) {
        printf("pinhole %s\n", ph_version());
        return 0;
    }
#ifndef _WIN32
    /* Debian's FFmpeg loads a BLAS that nothing here calls. If that is OpenBLAS, it would start a
     * thread for each core, and each would spin for a while. */
    setenv("OPENBLAS_NUM_THREADS", "1", false);
#endif
    char *help[] = {arguments[2], "--help", NULL};
    struct invocation invocation = {.words = wants_help ? help : arguments + 1};
    if (error_try(&invocation.arena, dispatch, &invocation) == PH_OK && fflush(stdout) != 0)
        file_error(PH_ERROR_WRITE, "output");
    const ph_status status = error_status();
    if (status != PH_OK)
        fprintf(stderr, "%s\n", error_text());
    arena_free(&invocation.arena);
    return status == PH_OK                                          ? 0
           : status == PH_ERROR_INVALID || status == PH_ERROR_BUILD ? EXIT_WRONG
                                                                    : EXIT_FAILED;
}
