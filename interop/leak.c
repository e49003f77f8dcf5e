/* NVIDIA's driver 580 never frees a small block for each OpenCL call that acquires, releases, waits
 * or signals: 128 bytes a hand-over, and so 4.6 GB in a week at 60 frames a second. It needs no
 * acquire or release, and waiting on the host can stand in for the semaphores, but that keeps
 * frames from overlapping. So a process gets a number of fast hand-overs, and the rest leak
 * nothing. */
#include "internal.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { NVIDIA_VENDOR = 0x10DE, USUAL_FAST_HAND_OVERS = 500000 /* 64 MB */ };

long long fast_hand_overs_allowed(void)
{
    const char *given = getenv("PINHOLE_FAST_HAND_OVERS");
    return given ? strtoll(given, NULL, 10) : USUAL_FAST_HAND_OVERS;
}

bool count_hand_over(const ph_interop *interop)
{
    static atomic_llong made;
    return interop->cl.vendor != NVIDIA_VENDOR || made++ < interop->fast_hand_overs;
}
