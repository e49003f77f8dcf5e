/* The commands. They report errors as the library does inside, and main() prints them. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "cli/options.h"

ph_status command_run(const struct options *options);
ph_status command_view(const struct options *options);
ph_status command_check(const struct options *options);
ph_status command_plan(const struct options *options);
ph_status command_nodes(const struct options *options);
ph_status command_devices(const struct options *options);
ph_status command_tune(const struct options *options);
ph_status command_new(const struct options *options);
ph_status command_test(const struct options *options);

#endif
