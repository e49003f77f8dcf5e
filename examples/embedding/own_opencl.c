/* An application that owns its OpenCL context. Its own kernel inverts the left half of a frame,
 * and Pinhole blurs the right half where it lies: first in a buffer, then in an image. */
#include <CL/cl.h>
#include <pinhole/pinhole.h>

#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 202, HEIGHT = 100, HALF = WIDTH / 2 };

static const char *kernels =
    "kernel void invert_buffer(global const uchar *from, global uchar *to) {\n"
    "    const int at = get_global_id(1) * 2 * get_global_size(0) + get_global_id(0);\n"
    "    to[at] = 255 - from[at];\n"
    "}\n"
    "kernel void invert_image(read_only image2d_t from, write_only image2d_t to) {\n"
    "    const int2 at = (int2)(get_global_id(0), get_global_id(1));\n"
    "    write_imagef(to, at, 1 - read_imagef(from, at));\n"
    "}\n";

static cl_context context;
static cl_command_queue queue;
static cl_program program;
static uint8_t frame[HEIGHT][WIDTH], result[HEIGHT][WIDTH];

/* OpenCL's errors are negative, as Pinhole's are. */
static void check(int32_t status)
{
    if (status < 0) {
        fprintf(stderr, "error %d: %s\n", status, ph_error());
        exit(1);
    }
}

static void open_opencl(void)
{
    ph_device_info best;
    int32_t count = 0;
    cl_int status = CL_SUCCESS;
    check(ph_device_list(&best, 1, &count));
    printf("%s\n", best.name);
    context = clCreateContext(NULL, 1, &best.cl_device, NULL, NULL, &status);
    check(status);
    queue = clCreateCommandQueue(context, best.cl_device, 0, &status);
    check(status);
    program = clCreateProgramWithSource(context, 1, &kernels, NULL, &status);
    check(status);
    check(clBuildProgram(program, 0, NULL, "", NULL, NULL));
}

/* Both go to the one queue, so they need no waiting in between. */
static void process(ph_graph *blur, const char *kernel_name, cl_mem from, cl_mem to)
{
    cl_int status = CL_SUCCESS;
    cl_kernel invert = clCreateKernel(program, kernel_name, &status);
    check(status);
    check(clSetKernelArg(invert, 0, sizeof(cl_mem), &from));
    check(clSetKernelArg(invert, 1, sizeof(cl_mem), &to));
    check(clEnqueueNDRangeKernel(queue, invert, 2, NULL, (size_t[]){HALF, HEIGHT}, NULL, 0, NULL,
                                 NULL));
    clReleaseKernel(invert);

    ph_device_image right_half = {from,          PH_FORMAT_R8,     .x = HALF,
                                  .width = HALF, .height = HEIGHT, .stride = WIDTH};
    check(ph_graph_feed_device(blur, "input", &right_half));
    right_half.memory = to;
    check(ph_graph_bind(blur, "output", &right_half));
    check(ph_graph_submit(blur, NULL));
}

static int within(int number, int lowest, int highest)
{
    return number < lowest ? lowest : number > highest ? highest : number;
}

/* The blur sees only its rectangle, and repeats that rectangle's edge. */
static int report(const char *kind)
{
    int wrong = 0;
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            int sum = 0;
            for (int i = 0; i < 9; i++)
                sum += frame[within(y + i / 3 - 1, 0, HEIGHT - 1)]
                            [within(x + i % 3 - 1, HALF, WIDTH - 1)];
            wrong += result[y][x] != (x < HALF ? 255 - frame[y][x] : (sum + 4) / 9);
        }
    }
    printf("%s: %d wrong pixels\n", kind, wrong);
    return wrong;
}

static int with_buffer(ph_graph *blur)
{
    cl_int status = CL_SUCCESS;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof(frame), frame, &status);
    check(status);
    process(blur, "invert_buffer", buffer, buffer);
    check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof(result), result, 0, NULL, NULL));
    clReleaseMemObject(buffer);
    return report("buffer");
}

/* An OpenCL 1.2 kernel cannot both read and write one image, so this takes two. */
static int with_image(ph_graph *blur)
{
    const cl_image_format grey = {CL_R, CL_UNORM_INT8};
    const cl_image_desc size = {CL_MEM_OBJECT_IMAGE2D, .image_width = WIDTH,
                                .image_height = HEIGHT};
    cl_int status = CL_SUCCESS;
    cl_mem from = clCreateImage(context, CL_MEM_COPY_HOST_PTR, &grey, &size, frame, &status);
    check(status);
    cl_mem to = clCreateImage(context, 0, &grey, &size, NULL, &status);
    check(status);
    process(blur, "invert_image", from, to);
    check(clEnqueueReadImage(queue, to, CL_TRUE, (size_t[3]){0}, (size_t[]){WIDTH, HEIGHT, 1}, 0, 0,
                             result, 0, NULL, NULL));
    clReleaseMemObject(from);
    clReleaseMemObject(to);
    return report("image");
}

int main(void)
{
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            frame[y][x] = (uint8_t)(x * x * 7 + y * 31);
    open_opencl();

    ph_context *pinhole = NULL;
    ph_graph *blur = NULL;
    check(ph_context_create(&(ph_context_desc){.cl_queue = queue}, &pinhole));
    check(ph_graph_create(pinhole, &(ph_graph_desc){.path = "Blur"}, &blur));
    check(ph_graph_set_text(blur, "radius", "1"));
    check(ph_graph_set_text(blur, "border", "replicate"));
    int wrong = with_buffer(blur);
    wrong += with_image(blur);

    ph_graph_destroy(blur);
    ph_context_destroy(pinhole);
    clReleaseProgram(program);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return wrong != 0;
}
