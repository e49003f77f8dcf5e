/* OpenCV loads this as its OpenCL library, which shows what a call with UMats does on the device.
 * Every other function is found in the real library, which this links. watch.py reads the counts.
 */
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdatomic.h>

#define REAL(name) (__extension__(__typeof__(name) *) dlsym(RTLD_NEXT, #name))
#define WAITING cl_uint count, const cl_event *events, cl_event *event

atomic_llong watch_commands;    /* kernels, and copies within the device */
atomic_llong watch_bytes_moved; /* between the host and the device */

static __typeof__(clEnqueueNDRangeKernel) *launch;
static __typeof__(clEnqueueCopyBuffer) *copy;
static __typeof__(clEnqueueCopyBufferRect) *copy_rectangle;
static __typeof__(clEnqueueReadBuffer) *download;
static __typeof__(clEnqueueWriteBuffer) *upload;
static __typeof__(clEnqueueMapBuffer) *map;
static __typeof__(clCreateBuffer) *create;

__attribute__((constructor)) static void find_real_functions(void)
{
    launch = REAL(clEnqueueNDRangeKernel);
    copy = REAL(clEnqueueCopyBuffer);
    copy_rectangle = REAL(clEnqueueCopyBufferRect);
    download = REAL(clEnqueueReadBuffer);
    upload = REAL(clEnqueueWriteBuffer);
    map = REAL(clEnqueueMapBuffer);
    create = REAL(clCreateBuffer);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t *offset, const size_t *items, const size_t *group,
                              WAITING)
{
    watch_commands++;
    return launch(queue, kernel, dimensions, offset, items, group, count, events, event);
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                           size_t to_offset, size_t bytes, WAITING)
{
    watch_commands++;
    return copy(queue, from, to, from_offset, to_offset, bytes, count, events, event);
}

cl_int clEnqueueCopyBufferRect(cl_command_queue queue, cl_mem from, cl_mem to,
                               const size_t *from_corner, const size_t *to_corner,
                               const size_t *size, size_t from_row, size_t from_slice,
                               size_t to_row, size_t to_slice, WAITING)
{
    watch_commands++;
    return copy_rectangle(queue, from, to, from_corner, to_corner, size, from_row, from_slice,
                          to_row, to_slice, count, events, event);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                           size_t bytes, void *data, WAITING)
{
    watch_bytes_moved += (long long)bytes;
    return download(queue, buffer, blocks, offset, bytes, data, count, events, event);
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                            size_t bytes, const void *data, WAITING)
{
    watch_bytes_moved += (long long)bytes;
    return upload(queue, buffer, blocks, offset, bytes, data, count, events, event);
}

void *clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags,
                         size_t offset, size_t bytes, WAITING, cl_int *status)
{
    watch_bytes_moved += (long long)bytes;
    return map(queue, buffer, blocks, flags, offset, bytes, count, events, event, status);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t bytes, void *data,
                      cl_int *status)
{
    watch_bytes_moved += data ? (long long)bytes : 0;
    return create(context, flags, bytes, data, status);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
