/* A device, opened when it is first needed, and the nodes that were found. */
#ifndef RUNTIME_CONTEXT_H
#define RUNTIME_CONTEXT_H

#include "model/registry.h"
#include "runtime/tuning.h"

struct ph_context {
    struct arena arena;
    atomic_int references;
    string_list node_folders;
    const char *library_folder, *cache_folder, *device_choice;
    bool profile;

    pthread_mutex_t lock; /* for all below, but for a device that is open */
    struct registry *registry;
    struct device device;
    struct launch_shape launch;
};

ph_context *context_retain(ph_context *context);
/* The nodes as they were last found. Release it. */
struct registry *context_registry(const ph_context *context);
/* Opens the device if it is not open yet. */
ph_status context_device(ph_context *context, const struct device **device);

#endif
