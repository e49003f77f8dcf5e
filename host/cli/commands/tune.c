/* pinhole tune. */
#include "base/error.h"
#include "cli/commands/commands.h"
#include "cli/library.h"
#include "cli/status.h"

#include <stdio.h>

ph_status command_tune(const struct options *options)
{
    ph_context *context = NULL;
    ph_device_info device;
    ph_tuning tuning = {0};
    TRY(open_context(options, &context));
    TRY(from_library(ph_context_device(context, &device)));
    TRY(from_library(ph_context_tune(context, &tuning)));
    printf("%s: work-groups of %d x %d, and %d pixels a work-item; %.2f times as fast as untuned\n",
           device.name, tuning.group_width, tuning.group_height, tuning.pixels, tuning.speedup);
    return PH_OK;
}
