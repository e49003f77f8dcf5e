#include "runtime/foreign.h"

enum { WIDE_ACCESS = 16 };

/* The hardware puts BGRA's channels in order. */
static ph_format format_of_texture(cl_image_format format)
{
    static const struct {
        cl_image_format opencl;
        ph_format own;
    } formats[] = {
        {{CL_R, CL_UNORM_INT8}, PH_FORMAT_R8},
        {{CL_R, CL_UNORM_INT16}, PH_FORMAT_R16},
        {{CL_R, CL_FLOAT}, PH_FORMAT_R32F},
        {{CL_RG, CL_FLOAT}, PH_FORMAT_RG32F},
        {{CL_RGBA, CL_UNORM_INT8}, PH_FORMAT_RGBA8},
        {{CL_BGRA, CL_UNORM_INT8}, PH_FORMAT_RGBA8},
        {{CL_RGBA, CL_UNORM_INT16}, PH_FORMAT_RGBA16},
        {{CL_RGBA, CL_HALF_FLOAT}, PH_FORMAT_RGBA16F},
        {{CL_RGBA, CL_FLOAT}, PH_FORMAT_RGBA32F},
    };
    for (int i = 0; i < COUNT_OF(formats); i++)
        if (formats[i].opencl.image_channel_order == format.image_channel_order &&
            formats[i].opencl.image_channel_data_type == format.image_channel_data_type)
            return formats[i].own;
    return PH_FORMAT_NONE;
}

static ph_status check_shape(ph_format format, int width, int height, const char *where)
{
    const char *problem = shape_problem(&(ph_shape){PH_TYPE_IMAGE, format, width, height, NULL});
    return problem ? INVALID("%s cannot take this image: %s", where, problem) : PH_OK;
}

static ph_status describe_texture(const ph_device_image *image, const char *where,
                                  struct layout *layout, struct placement *placement)
{
    cl_image_format format;
    size_t width = 0;
    size_t height = 0;
    TRY_CL(clGetImageInfo(image->memory, CL_IMAGE_FORMAT, sizeof(format), &format, NULL), where);
    TRY_CL(clGetImageInfo(image->memory, CL_IMAGE_WIDTH, sizeof(width), &width, NULL), where);
    TRY_CL(clGetImageInfo(image->memory, CL_IMAGE_HEIGHT, sizeof(height), &height, NULL), where);
    *layout = (struct layout){format_of_texture(format), .is_texture = true};
    if (!layout->format)
        return INVALID("%s: an OpenCL image must be R, RG, RGBA or BGRA, normalised or float",
                       where);

    const int room[2] = {(int)width - image->x, (int)height - image->y};
    *placement = (struct placement){
        image->memory, .layout = {image->width ? image->width : room[0],
                                  image->height ? image->height : room[1], image->x, image->y}};
    if (placement->layout.width > room[0] || placement->layout.height > room[1])
        return INVALID("%s: the rectangle reaches outside the %zux%zu image", where, width, height);
    return check_shape(layout->format, placement->layout.width, placement->layout.height, where);
}

static ph_status describe_buffer(const ph_device_image *image, const char *where,
                                 struct layout *layout, struct placement *placement)
{
    size_t size = 0;
    TRY(check_shape(image->format, image->width, image->height, where));
    TRY_CL(clGetMemObjectInfo(image->memory, CL_MEM_SIZE, sizeof(size), &size, NULL), where);
    const bool is_yuv = format_is_yuv(image->format);
    if (is_yuv && (image->x || image->y))
        return INVALID("%s: a YUV frame must be taken whole, from (0, 0)", where);
    if (image->offset < 0 || image->offset > INT32_MAX || image->stride < 0 ||
        image->stride > INT32_MAX)
        return INVALID("%s: the offset and the stride must be from 0 to 2 GiB", where);

    const int64_t left = (int64_t)image->x * format_bytes(image->format);
    const int64_t row_bytes = format_planes(image->format, image->width, 1, 0).at[0].row_bytes;
    const int64_t stride = image->stride ? image->stride : left + row_bytes;
    if (stride < left + row_bytes || stride > INT32_MAX)
        return INVALID("%s: a stride of %lld bytes is too short for the rectangle", where,
                       (long long)stride);
    const struct planes planes = format_planes(image->format, image->width, image->height, stride);
    const struct plane *last = &planes.at[planes.count - 1];
    const int64_t offset = image->offset + image->y * stride + left;
    const int64_t end = offset + planes.bytes - last->stride + last->row_bytes;
    if (end > (int64_t)size || end > MAX_RESOURCE_BYTES)
        return INVALID("%s: the rectangle ends at byte %lld, but the buffer has %zu (limit 2 GiB)",
                       where, (long long)end, size);
    const int channel_bytes =
        is_yuv ? 1 : format_bytes(image->format) / format_channels(image->format);
    if (offset % channel_bytes || stride % channel_bytes)
        return INVALID("%s: the offset and the stride must be multiples of %d for %s", where,
                       channel_bytes, format_name(image->format));

    *layout = (struct layout){image->format,
                              .is_ragged = (offset | stride | row_bytes) % WIDE_ACCESS != 0};
    *placement = (struct placement){image->memory,
                                    {image->width, image->height, (int)stride, (int)offset},
                                    image->color_space & 3};
    return PH_OK;
}

ph_status foreign_describe(const struct device *device, const ph_device_image *image, bool writes,
                           const char *where, struct layout *layout, struct placement *placement)
{
    cl_context context = NULL;
    cl_mem_object_type type = 0;
    cl_mem_flags flags = 0;
    cl_mem memory = image->memory;
    if (!memory || clGetMemObjectInfo(memory, CL_MEM_CONTEXT, sizeof(cl_context), &context, NULL) ||
        context != device->context)
        return INVALID(
            "%s: the cl_mem must be of this OpenCL context; see ph_context_desc.cl_queue", where);
    TRY_CL(clGetMemObjectInfo(memory, CL_MEM_TYPE, sizeof(type), &type, NULL), where);
    TRY_CL(clGetMemObjectInfo(memory, CL_MEM_FLAGS, sizeof(flags), &flags, NULL), where);
    if (flags & (writes ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY))
        return INVALID("%s: kernels may not %s this cl_mem", where, writes ? "write" : "read");
    if (image->x < 0 || image->y < 0)
        return INVALID("%s: the rectangle starts outside the image", where);
    if (type == CL_MEM_OBJECT_IMAGE2D)
        return describe_texture(image, where, layout, placement);
    if (type != CL_MEM_OBJECT_BUFFER)
        return INVALID("%s: the cl_mem must be a buffer or a 2D image", where);
    if (writes && format_is_yuv(image->format))
        return INVALID("%s: YUV can be read but not written", where);
    return describe_buffer(image, where, layout, placement);
}
