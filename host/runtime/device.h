/* An open OpenCL device, and memory on it. */
#ifndef RUNTIME_DEVICE_H
#define RUNTIME_DEVICE_H

#include "base/error.h"

#include <CL/cl.h>

struct device {
    ph_device_info info;
    cl_device_id id;
    cl_context context;
    cl_command_queue queue;  /* all passes, in order */
    cl_command_queue upload; /* ports' frames, so that they overlap the passes */
    cl_command_queue setup;  /* making plans and ports, without waiting for frames */
    bool profile;
    cl_uint nvidia_generation; /* the major compute capability; 0 for other makers */
    char build_options[128];
    struct program_cache *programs;
};

/* Turns an OpenCL result into a status, with a message if it is a failure. */
ph_status opencl_status(cl_int result, const char *doing);
#define TRY_CL(call, doing) TRY(opencl_status((call), (doing)))

ph_status device_list(ph_device_info *devices, int capacity, int *count);
/* Opens the device named by `choice`, or that of `adopted` if it is not NULL. */
ph_status device_open(struct device *device, const char *choice, cl_command_queue adopted,
                      bool profile);
void device_close(struct device *device);

/* Zeroed, by a command on the setup queue. Drivers allocate on first use, and this is that use. */
ph_status device_allocate(const struct device *device, size_t bytes, cl_mem *memory);
void release_memory(cl_mem *memory);
void release_event(cl_event *event);
/* PH_OK if it is done, PH_BUSY if not, or its failure, after which nothing is under way. */
ph_status event_status(const struct device *device, cl_event event, bool wait);

/* Host memory that the device copies to and from at full speed, without blocking. */
struct pinned {
    cl_mem memory;
    uint8_t *data;
    size_t bytes;
};

ph_status pinned_create(const struct device *device, size_t bytes, struct pinned *pinned);
/* No copy may be under way. Does nothing to one that is all zero. */
void pinned_destroy(const struct device *device, struct pinned *pinned);

#endif
