/* pinhole tune. */
#include "cli/cli.h"

#include <stdio.h>

ph_status command_tune(const struct options *options)
{
    ph_context *context = NULL;
    ph_device_info device;
    ph_tuning tuning = {0};
    ph_status status = ph_context_create(&(ph_context_desc){.device = options->device}, &context);
    if (status == PH_OK)
        status = ph_context_device(context, &device);
    if (status == PH_OK)
        status = ph_context_tune(context, &tuning);
    if (from_library(status) == PH_OK)
        printf("%s: work-groups of %d x %d, and %d pixels a work-item; %.2f times as fast as "
               "untuned\n",
               device.name, tuning.group_width, tuning.group_height, tuning.pixels, tuning.speedup);
    ph_context_destroy(context);
    return status;
}
