#include "leak.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { USUAL_FAST_HAND_OVERS = 500000 /* 64 MB */ };

long long fast_hand_overs_allowed(void)
{
    const char *given = getenv("PINHOLE_FAST_HAND_OVERS");
    return given ? strtoll(given, NULL, 10) : USUAL_FAST_HAND_OVERS;
}

bool count_hand_over(const struct opencl_side *side, long long allowed)
{
    static atomic_llong made;
    return !side->is_nvidia || made++ < allowed;
}
