/* The OpenCL driver's devices, programs and memory. */
#include "opencl.h"

#include <string.h>

/* NOLINTBEGIN(misc-unused-parameters) */
#define QUERY size_t room, void *value, size_t *size
#define ANSWER(type, ...) answer(&(type){__VA_ARGS__}, sizeof(type), room, value, size)
#define ANSWER_TEXT(text) answer(text, strlen(text) + 1, room, value, size)

#define COUNTED(name, type)                                                                        \
    cl_int clRetain##name(type handle)                                                             \
    {                                                                                              \
        MAY_FAIL();                                                                                \
        object_retain(handle);                                                                     \
        return CL_SUCCESS;                                                                         \
    }                                                                                              \
    cl_int clRelease##name(type handle)                                                            \
    {                                                                                              \
        object_release(object_of(handle));                                                         \
        return CL_SUCCESS;                                                                         \
    }

COUNTED(Context, cl_context)
COUNTED(CommandQueue, cl_command_queue)
COUNTED(MemObject, cl_mem)
COUNTED(Program, cl_program)
COUNTED(Kernel, cl_kernel)
COUNTED(Event, cl_event)
COUNTED(SemaphoreKHR, cl_semaphore_khr)

static const char binary[] = "a compiled program";
static struct card {
    uint8_t uuid[CL_UUID_SIZE_KHR];
    const char *name;
} cards[CARDS] = {{.name = "Card 0"}, {{1}, "Card 1"}};

static cl_int answer(const void *data, size_t bytes, QUERY)
{
    if (value && bytes > room)
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, data, bytes);
    if (size)
        *size = bytes;
    return CL_SUCCESS;
}

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    MAY_FAIL();
    platforms[0] = (cl_platform_id)cards;
    *count = 1;
    return CL_SUCCESS;
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, QUERY)
{
    MAY_FAIL();
    return ANSWER_TEXT("Faulty");
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room,
                      cl_device_id *devices, cl_uint *count)
{
    MAY_FAIL();
    for (*count = 0; *count < CARDS; ++*count)
        devices[*count] = (cl_device_id)&cards[*count];
    return CL_SUCCESS;
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, QUERY)
{
    const struct card *card = (const struct card *)device;
    MAY_FAIL();
    switch (name) {
    case CL_DEVICE_NAME: return ANSWER_TEXT(card->name);
    case CL_DRIVER_VERSION: return ANSWER_TEXT("1");
    case CL_DEVICE_UUID_KHR: return answer(card->uuid, sizeof(card->uuid), room, value, size);
    case CL_DEVICE_PLATFORM: return ANSWER(void *, cards);
    case CL_DEVICE_VENDOR_ID: return ANSWER(cl_uint, 0x10DE); /* NVIDIA's */
    case CL_DEVICE_TYPE: return ANSWER(cl_device_type, CL_DEVICE_TYPE_GPU);
    case CL_DEVICE_GLOBAL_MEM_SIZE: return ANSWER(cl_ulong, 1 << 30);
    case CL_DEVICE_EXTENSIONS:
        return ANSWER_TEXT("cl_khr_device_uuid cl_khr_external_memory_opaque_fd "
                           "cl_khr_external_semaphore_opaque_fd");
    default: return ANSWER(cl_uint, 1);
    }
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint count,
                           const cl_device_id *devices,
                           void (*notify)(const char *, const void *, size_t, void *), void *user,
                           cl_int *result)
{
    MAY_GIVE_NULL(result);
    return object_create(0);
}

static void *create_in(cl_context context, size_t bytes, uint64_t flags)
{
    struct object *object = object_create(bytes);
    object->context = object_of(context);
    object->flags = flags;
    return object;
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int *result)
{
    MAY_GIVE_NULL(result);
    struct object *queue = create_in(context, 0, properties);
    queue->held = object_retain(context);
    queue->user = device;
    return (cl_command_queue)queue;
}

cl_int clGetCommandQueueInfo(cl_command_queue queue, cl_command_queue_info name, QUERY)
{
    MAY_FAIL();
    switch (name) {
    case CL_QUEUE_CONTEXT: return ANSWER(void *, object_of(queue)->context);
    case CL_QUEUE_DEVICE: return ANSWER(void *, object_of(queue)->user);
    default: return ANSWER(cl_bitfield, object_of(queue)->flags);
    }
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **sources,
                                     const size_t *lengths, cl_int *result)
{
    MAY_GIVE_NULL(result);
    return create_in(context, 0, strstr(sources[0], "does_not_compile") != NULL);
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint count, const cl_device_id *devices,
                                     const size_t *lengths, const unsigned char **binaries,
                                     cl_int *statuses, cl_int *result)
{
    MAY_GIVE_NULL(result);
    EXPECT(lengths[0] == sizeof(binary) && memcmp(binaries[0], binary, sizeof(binary)) == 0);
    return create_in(context, 0, false);
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices,
                      const char *options, void (*notify)(cl_program, void *), void *user)
{
    MAY_FAIL();
    return object_of(program)->flags ? CL_BUILD_PROGRAM_FAILURE : CL_SUCCESS;
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_program_build_info name,
                             QUERY)
{
    MAY_FAIL();
    return ANSWER_TEXT("<kernel>:1:1: error: no");
}

cl_int clGetProgramInfo(cl_program program, cl_program_info name, QUERY)
{
    MAY_FAIL();
    return name == CL_PROGRAM_BINARIES
               ? answer(binary, sizeof(binary), sizeof(binary), *(void **)value, NULL)
               : ANSWER(size_t, sizeof(binary));
}

cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *result)
{
    MAY_GIVE_NULL(result);
    struct object *kernel = object_create(0);
    kernel->held = object_retain(program);
    return (cl_kernel)kernel;
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t bytes, const void *value)
{
    MAY_FAIL();
    object_of(kernel)->flags |= UINT64_C(1) << index;
    return CL_SUCCESS;
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t bytes, void *host,
                      cl_int *result)
{
    MAY_GIVE_NULL(result);
    struct object *buffer = create_in(context, host ? 0 : bytes, flags);
    buffer->data = host ? host : buffer->data;
    buffer->bytes = bytes;
    return (cl_mem)buffer;
}

cl_mem clCreateBufferWithProperties(cl_context context, const cl_mem_properties *properties,
                                    cl_mem_flags flags, size_t bytes, void *host, cl_int *result)
{
    MAY_GIVE_NULL(result);
    struct object *buffer = create_in(context, 0, flags);
    buffer->held = object_import((int)properties[1]);
    buffer->data = buffer->held->data;
    buffer->bytes = bytes;
    return (cl_mem)buffer;
}

cl_mem clCreateImageWithProperties(cl_context context, const cl_mem_properties *properties,
                                   cl_mem_flags flags, const cl_image_format *format,
                                   const cl_image_desc *desc, void *host, cl_int *result)
{
    MAY_GIVE_NULL(result);
    struct object *image = create_in(context, 0, flags);
    image->held = object_import((int)properties[1]);
    image->data = image->held->data;
    image->is_image = true;
    image->pitch = desc->image_width * TEXEL_BYTES;
    image->rows = desc->image_height;
    image->bytes = image->pitch * image->rows;
    return (cl_mem)image;
}

cl_int clSetMemObjectDestructorCallback(cl_mem memory, void (*callback)(cl_mem, void *), void *user)
{
    MAY_FAIL();
    object_of(memory)->on_release = (void (*)(void *, void *))callback;
    object_of(memory)->user = user;
    return CL_SUCCESS;
}

cl_int clGetMemObjectInfo(cl_mem memory, cl_mem_info name, QUERY)
{
    const struct object *object = object_of(memory);
    MAY_FAIL();
    switch (name) {
    case CL_MEM_CONTEXT: return ANSWER(void *, object->context);
    case CL_MEM_FLAGS: return ANSWER(cl_mem_flags, object->flags);
    case CL_MEM_SIZE: return ANSWER(size_t, object->bytes);
    default:
        return ANSWER(cl_uint, object->is_image ? CL_MEM_OBJECT_IMAGE2D : CL_MEM_OBJECT_BUFFER);
    }
}

cl_int clGetImageInfo(cl_mem image, cl_image_info name, QUERY)
{
    MAY_FAIL();
    switch (name) {
    case CL_IMAGE_WIDTH: return ANSWER(size_t, object_of(image)->pitch / TEXEL_BYTES);
    case CL_IMAGE_HEIGHT: return ANSWER(size_t, object_of(image)->rows);
    default: return ANSWER(cl_image_format, CL_RGBA, CL_UNORM_INT8);
    }
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info name, QUERY)
{
    MAY_FAIL();
    return ANSWER(cl_ulong, object_of(event)->references);
}

cl_semaphore_khr clCreateSemaphoreWithPropertiesKHR(cl_context context,
                                                    const cl_semaphore_properties_khr *properties,
                                                    cl_int *result)
{
    MAY_GIVE_NULL(result);
    return object_import((int)properties[3]);
}
/* NOLINTEND(misc-unused-parameters) */
