/* Statuses as GErrors. Each function says whether there was no failure, and else sets `error`. */
#ifndef GSTREAMER_FAILURE_H
#define GSTREAMER_FAILURE_H

#include <CL/cl.h>
#include <gst/gst.h>
#include <pinhole/pinhole.h>

gboolean succeeded(ph_status status, GError **error);
gboolean opencl_succeeded(cl_int result, const char *doing, GError **error);

#endif
