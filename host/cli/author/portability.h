/* Warnings about what runs on this device, but what other GPUs would refuse. */
#ifndef CLI_AUTHOR_PORTABILITY_H
#define CLI_AUTHOR_PORTABILITY_H

#include "base/arena.h"

#include <pinhole/pinhole.h>

/* Start from {arena, device}, where `device` is from ph_context_device(). */
struct portability {
    struct arena *arena;
    ph_device_info device;
    struct map seen; /* the programs that were checked, and the warnings that were printed */
};

/* Prints the warnings about the graph's present plan, each only once. */
ph_status warn_of_other_gpus(struct portability *portability, ph_graph *graph, const char *node);

#endif
