/* How kernels that leave it to the host are launched on a device. */
#ifndef RUNTIME_TUNING_H
#define RUNTIME_TUNING_H

#include "compile/plan.h"
#include "runtime/device.h"

/* What ph_context_tune() saved in `cache_folder`, which may be NULL; else the usual for a device
 * of this kind. */
struct launch_shape tuning_load(const struct device *device, const char *cache_folder);

ph_status tuning_save(const struct device *device, const char *cache_folder,
                      const struct launch_shape *shape);

enum { TUNING_CANDIDATES = 7 };
extern const struct launch_shape tuning_candidates[TUNING_CANDIDATES];
/* The index of the one that serves a device which has not been tuned. */
int tuning_usual(const struct device *device);

#endif
