/* Tells when a frame has finished.
 *
 * An event for that costs NVIDIA's driver half as much time again as a launch. So where frames come
 * back to back they get none: the next frame's first kernel says, in memory that the host can see,
 * that all before it is done. An event is made only for the last of them, when someone asks. */
#ifndef RUNTIME_PROGRESS_H
#define RUNTIME_PROGRESS_H

#include "runtime/device.h"

struct frame_end {
    cl_event event;
    uint64_t ticket; /* counts the queue's frames that ended with no event; else 0 */
};

/* NULL unless the device's kernels can write to the host's memory. Threads may share it. */
struct progress *progress_create(const struct device *device);
void progress_destroy(const struct device *device);

/* Sets a new kernel's last two arguments, from `index` on, so that it reports nothing. */
cl_int progress_bind_none(cl_kernel kernel, cl_uint index);
/* Sets them just before it is queued. `reports` keeps whether they tell it to report. */
cl_int progress_bind(struct progress *progress, cl_kernel kernel, cl_uint index, bool *reports);

/* After a frame's last command. With `expects_more`, another frame is likely to follow at once. */
ph_status frame_end_mark(const struct device *device, struct frame_end *end, bool expects_more);
/* As event_status(). */
ph_status frame_end_status(const struct device *device, struct frame_end *end, bool wait);

#endif
