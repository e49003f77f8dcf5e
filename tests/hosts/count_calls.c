/* Preloaded in front of the OpenCL loader, this counts what the library asks of it. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for RTLD_NEXT */
#include <dlfcn.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define EXPORT __attribute__((visibility("default")))

static atomic_int allocations, builds, reads, launches;

/* All these functions take only integers and pointers, and callers clean up their own arguments,
 * so one signature with room for the longest can pass any of them on. */
typedef uintptr_t word;
#define WORDS                                                                                      \
    word a, word b, word c, word d, word e, word f, word g, word h, word i, word j, word k,        \
        word l, word m, word n

#define COUNT(name, counter)                                                                       \
    EXPORT word name(WORDS);                                                                       \
    word name(WORDS)                                                                               \
    {                                                                                              \
        word (*real)(WORDS) = NULL;                                                                \
        memcpy(&real, &(void *){dlsym(RTLD_NEXT, #name)}, sizeof(real));                           \
        (counter)++;                                                                               \
        return real(a, b, c, d, e, f, g, h, i, j, k, l, m, n);                                     \
    }

COUNT(clCreateBuffer, allocations)
COUNT(clCreateBufferWithProperties, allocations)
COUNT(clCreateSubBuffer, allocations)
COUNT(clCreateImage, allocations)
COUNT(clCreateImageWithProperties, allocations)
COUNT(clSVMAlloc, allocations)
COUNT(clCreateKernel, builds)
COUNT(clBuildProgram, builds)
COUNT(clCompileProgram, builds)
COUNT(clLinkProgram, builds)
COUNT(clEnqueueReadBuffer, reads)
COUNT(clEnqueueReadBufferRect, reads)
COUNT(clEnqueueReadImage, reads)
COUNT(clEnqueueMapImage, reads)
COUNT(clEnqueueNDRangeKernel, launches)

/* Prints the counts since it was last called. */
EXPORT void report_calls(void);
void report_calls(void)
{
    printf("{\"allocations\": %d, \"builds\": %d, \"reads\": %d, \"launches\": %d}\n", allocations,
           builds, reads, launches);
    allocations = builds = reads = launches = 0;
}
