/* All that the command's files share, for one that needs most of it. */
#ifndef CLI_CLI_H
#define CLI_CLI_H

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "cli/commands/commands.h"
#include "cli/interrupts.h"
#include "cli/io/media.h"
#include "cli/library.h"
#include "cli/options.h"
#include "cli/status.h"

/* destination.c: prints the tree to the file, or to standard output for "-", and deletes it. */
ph_status write_json(cJSON *json, const char *path);

#endif
