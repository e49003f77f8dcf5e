/* The benchmark's inner loops, which would be mostly overhead in Python. loop.py calls them. */
#include <pinhole/interop.h>
#include <pinhole/pinhole.h>

#include <CL/cl.h>
#include <time.h>

typedef struct feed {
    const char *pin;
    ph_device_image resident; /* if it has memory */
    ph_frame frame;
} feed;

typedef struct loop {
    ph_graph *graph;
    const feed *feeds;
    int32_t feed_count;
    const char *dragged;    /* if not empty, a value that changes in each frame */
    ph_share *share;        /* if not NULL, "output" goes there */
    ph_device_image shared; /* its format and size */
    double value;           /* of `dragged` */
    double caller_seconds;  /* of the last batch, without the waits for room */
} loop;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static const char *submit(loop *work)
{
    ph_share_target target;
    ph_texture texture;
    for (const feed *next = work->feeds; next < work->feeds + work->feed_count; next++) {
        if (next->resident.memory ? ph_graph_feed_device(work->graph, next->pin, &next->resident)
                                  : ph_graph_feed(work->graph, next->pin, &next->frame))
            return ph_error();
    }
    work->value = work->value > 0.2 ? 0.125 : 0.25;
    if (*work->dragged && ph_graph_set(work->graph, work->dragged, &work->value, 1))
        return ph_error();
    if (work->share) {
        if (ph_share_begin(work->share, &target) < 0)
            return ph_interop_error();
        work->shared.memory = target.memory;
        work->shared.stride = target.stride;
        if (ph_graph_bind(work->graph, "output", &work->shared))
            return ph_error();
    }
    if (ph_graph_submit(work->graph, NULL))
        return ph_error();
    return work->share && ph_share_end(work->share, &texture) < 0 ? ph_interop_error() : NULL;
}

/* Gives NULL, or what went wrong. */
PH_EXPORT const char *loop_submit(loop *work, int32_t count)
{
    work->caller_seconds = 0;
    for (int32_t frame = 0; frame < count; frame++) {
        if (ph_graph_wait(work->graph, PH_FRAMES_IN_FLIGHT - 1))
            return ph_error();
        double start = now();
        const char *problem = submit(work);
        if (problem)
            return problem;
        work->caller_seconds += now() - start;
    }
    return ph_graph_wait(work->graph, 0) ? ph_error() : NULL;
}

PH_EXPORT cl_mem loop_buffer(cl_context context, size_t bytes, void *data)
{
    return clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, data, NULL);
}

PH_EXPORT cl_kernel loop_copy_kernel(cl_context context, cl_mem from, cl_mem to)
{
    const char *source = "kernel void copy(global const uint4 *from, global uint4 *to)"
                         "{ to[get_global_id(0)] = from[get_global_id(0)]; }";
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 0, NULL, "", NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "copy", NULL);
    clReleaseProgram(program);
    clSetKernelArg(kernel, 0, sizeof(cl_mem), (const void *)&from);
    clSetKernelArg(kernel, 1, sizeof(cl_mem), (const void *)&to);
    return kernel;
}

/* Any failure in making the kernel shows here. */
PH_EXPORT cl_int loop_copy(cl_command_queue queue, cl_kernel kernel, size_t bytes, int32_t count)
{
    /* Left to choose the group, NVIDIA's driver takes twice as long over a launch. */
    const size_t group = bytes < 256 * sizeof(cl_uint4) ? 1 : 256;
    const size_t items = bytes / sizeof(cl_uint4) / group * group;
    cl_int status = CL_SUCCESS;
    for (int32_t launch = 0; launch < count && status == CL_SUCCESS; launch++)
        status = clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &group, 0, NULL, NULL);
    return status == CL_SUCCESS ? clFinish(queue) : status;
}
