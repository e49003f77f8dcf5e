/* Preloaded in front of the OpenCL loader, this counts what the library asks of it. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for RTLD_NEXT */
#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPORT __attribute__((visibility("default")))

enum { MAX_MEMORIES = 1024, CL_MEM_SIZE = 0x1102 };

static atomic_int allocations, builds, reads, launches, others;
static atomic_size_t allocated_bytes, written_bytes;

/* All these functions take only integers and pointers, and callers clean up their own arguments,
 * so one signature with room for the longest can pass any of them on. */
typedef uintptr_t word;
#define WORDS                                                                                      \
    word a, word b, word c, word d, word e, word f, word g, word h, word i, word j, word k,        \
        word l, word m, word n

#define PASS_ON(name, before, after)                                                               \
    EXPORT word name(WORDS);                                                                       \
    word name(WORDS)                                                                               \
    {                                                                                              \
        static _Thread_local word (*real)(WORDS);                                                  \
        if (!real)                                                                                 \
            memcpy(&real, &(void *){dlsym(RTLD_NEXT, #name)}, sizeof(real));                       \
        before;                                                                                    \
        const word result = real(a, b, c, d, e, f, g, h, i, j, k, l, m, n);                        \
        after;                                                                                     \
        return result;                                                                             \
    }
#define COUNT(name, counter) PASS_ON(name, (counter)++, (void)0)

/* OpenCL's own header would disagree with the signatures here. */
int clGetMemObjectInfo(word memory, unsigned name, size_t size, void *value, size_t *returned);

static struct memory {
    word handle;
    size_t bytes;
    int references;
} memories[MAX_MEMORIES];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void note_created(word handle)
{
    size_t bytes = 0;
    allocations++;
    if (!handle || clGetMemObjectInfo(handle, CL_MEM_SIZE, sizeof(bytes), &bytes, NULL))
        return;
    allocated_bytes += bytes;
    pthread_mutex_lock(&lock);
    struct memory *entry = memories;
    while (entry->references)
        if (++entry == memories + MAX_MEMORIES)
            abort();
    *entry = (struct memory){handle, bytes, 1};
    pthread_mutex_unlock(&lock);
}

static void note_references(word handle, int change)
{
    pthread_mutex_lock(&lock);
    struct memory *entry = memories;
    while (entry < memories + MAX_MEMORIES && !(entry->references && entry->handle == handle))
        entry++;
    if (entry < memories + MAX_MEMORIES)
        entry->references += change;
    pthread_mutex_unlock(&lock);
}

PASS_ON(clCreateBuffer, (void)0, note_created(result))
PASS_ON(clCreateBufferWithProperties, (void)0, note_created(result))
PASS_ON(clCreateImage, (void)0, note_created(result))
PASS_ON(clCreateImageWithProperties, (void)0, note_created(result))
PASS_ON(clRetainMemObject, note_references(a, 1), (void)0)
PASS_ON(clReleaseMemObject, note_references(a, -1), (void)0)
PASS_ON(clEnqueueWriteBuffer, written_bytes += e, (void)0)
COUNT(clCreateSubBuffer, allocations)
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
COUNT(clEnqueueFillBuffer, others)
COUNT(clEnqueueCopyBuffer, others)
COUNT(clEnqueueMapBuffer, others)

/* Prints the counts since it was last called. */
EXPORT void report_calls(void);
void report_calls(void)
{
    printf("{\"allocations\": %d, \"builds\": %d, \"reads\": %d, \"launches\": %d}\n", allocations,
           builds, reads, launches);
    allocations = builds = reads = launches = 0;
}

/* How many fills, copies and maps there have been since it was last called. */
EXPORT int take_other_commands(void);
int take_other_commands(void)
{
    return atomic_exchange(&others, 0);
}

/* Each gives the bytes since it was last called. */
EXPORT size_t take_allocated_bytes(void);
size_t take_allocated_bytes(void)
{
    return atomic_exchange(&allocated_bytes, 0);
}

EXPORT size_t take_written_bytes(void);
size_t take_written_bytes(void)
{
    return atomic_exchange(&written_bytes, 0);
}

/* Of every cl_mem that has been created and not released. */
EXPORT size_t live_device_bytes(void);
size_t live_device_bytes(void)
{
    size_t bytes = 0;
    pthread_mutex_lock(&lock);
    for (int i = 0; i < MAX_MEMORIES; i++)
        bytes += memories[i].references ? memories[i].bytes : 0;
    pthread_mutex_unlock(&lock);
    return bytes;
}
