/* Choosing a route, for Vulkan or for OpenGL. */
#ifndef INTEROP_CHOICE_H
#define INTEROP_CHOICE_H

#include <pinhole/interop.h>

#include <stdbool.h>

enum { PASSED_BYTES = 1024 };

struct route_choice {
    ph_route route;
    bool require_zero_copy;
    bool (*try_route)(void *user, ph_route route);
    void *user;
    const char *device_name;
    char *passed; /* gets a line for each that fails */
};

/* Tries the route that is asked for, or each in turn until one works. */
bool choose_route(const struct route_choice *choice);

#endif
