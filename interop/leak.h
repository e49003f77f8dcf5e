/* NVIDIA's driver 580 never frees a small block for each OpenCL call that acquires, releases, waits
 * or signals: 128 bytes a hand-over, and so 4.6 GB in a week at 60 frames a second. It needs no
 * acquire or release, and waiting on the host can stand in for the semaphores, but that keeps
 * frames from overlapping. So a process gets a number of fast hand-overs, and the rest leak
 * nothing. */
#ifndef INTEROP_LEAK_H
#define INTEROP_LEAK_H

#include "opencl_side.h"

/* The limit on those of the whole process. */
long long fast_hand_overs_allowed(void);
/* Returns false if this one must not acquire, release or use a semaphore in OpenCL. */
bool count_hand_over(const struct opencl_side *side, long long allowed);

#endif
