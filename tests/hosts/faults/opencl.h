/* What the files of the OpenCL driver share. */
#ifndef FAULTS_OPENCL_H
#define FAULTS_OPENCL_H

#include "faults.h"

#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#undef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_ext.h>

/* One or the other begins each call that can fail. */
#define MAY_FAIL()                                                                                 \
    if (must_fail(OPENCL, __func__))                                                               \
    return CL_OUT_OF_RESOURCES

#define MAY_GIVE_NULL(result)                                                                      \
    if (is_refused(__func__, result))                                                              \
    return NULL

static inline bool is_refused(const char *call, cl_int *result)
{
    const bool fails = must_fail(OPENCL, call);
    if (result)
        *result = fails ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
    return fails;
}

/* The end of each command's parameters. */
#define EVENTS cl_uint wait_count, const cl_event *waits, cl_event *event

#endif
