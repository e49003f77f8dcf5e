/* Going through a list in one work-group, with a scan for each batch of SCAN_GROUP records. */
#ifndef NODES_LISTS_BATCHES_CL
#define NODES_LISTS_BATCHES_CL

#include "scan.cl"

/* There is always one batch, even of no records. PoCL copies all that follows a barrier which may
 * be skipped, and so takes several times as long to compile a kernel. */
bool has_batch(int first, int count)
{
    return first == 0 || first < count;
}

#endif
