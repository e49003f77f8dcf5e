#include "target.h"

#include "failure.h"
#include "formats.h"

static const ph_graph_desc over_black = {
    .path = "laying the picture over black",
    .json = "{\"pinhole\": 1, \"inputs\": {\"image\": {\"type\": \"image\"}},"
            " \"nodes\": {\"opaque\": {\"type\": \"Expression\", \"link\": {\"input\": \"image\"},"
            "   \"set\": {\"expression\": \"(float4)(input.xyz * input.w, 1)\","
            "           \"keep_alpha\": false}}},"
            " \"outputs\": {\"output\": \"opaque.output\"}}",
};

void target_clear(struct target *target)
{
    ph_graph_destroy(target->over_black);
    g_clear_pointer(&target->picture.memory, clReleaseMemObject);
    g_clear_pointer(&target->opaque.memory, clReleaseMemObject);
    *target = (struct target){0};
}

static gboolean allocate(ph_device_image *image, const ph_device_info *device, ph_format format,
                         const GstVideoInfo *out, GError **error)
{
    const size_t bytes = ph_format_bytes(format, out->width, out->height);
    cl_int result = CL_SUCCESS;
    *image = (ph_device_image){.format = format, .width = out->width, out->height};
    image->memory = clCreateBuffer(device->cl_context, CL_MEM_READ_WRITE, bytes, NULL, &result);
    return opencl_succeeded(result, "allocating the output", error);
}

gboolean target_fit(struct target *target, ph_context *context, const GstVideoInfo *out,
                    gboolean drops_alpha, GError **error)
{
    ph_device_info device;
    target_clear(target);
    if (!succeeded(ph_context_device(context, &device), error))
        return FALSE;
    target->queue = device.cl_queue;
    if (!drops_alpha)
        return allocate(&target->picture, &device, format_of_video(out), out, error);
    const ph_format with_alpha =
        GST_VIDEO_INFO_COMP_DEPTH(out, 0) > 8 ? PH_FORMAT_RGBA16 : PH_FORMAT_RGBA8;
    return allocate(&target->picture, &device, with_alpha, out, error) &&
           allocate(&target->opaque, &device, format_of_video(out), out, error) &&
           succeeded(ph_graph_create(context, &over_black, &target->over_black), error) &&
           succeeded(ph_graph_bind(target->over_black, "output", &target->opaque), error);
}

static gboolean read_image(cl_command_queue queue, const ph_device_image *image, GstVideoFrame *out,
                           GError **error)
{
    const size_t row = ph_format_bytes(image->format, image->width, 1);
    const size_t origin[3] = {0};
    const size_t region[3] = {row, image->height, 1};
    const cl_int result = clEnqueueReadBufferRect(
        queue, image->memory, CL_TRUE, origin, origin, region, row, 0,
        GST_VIDEO_FRAME_PLANE_STRIDE(out, 0), 0, GST_VIDEO_FRAME_PLANE_DATA(out, 0), 0, NULL, NULL);
    return opencl_succeeded(result, "reading the output", error);
}

gboolean target_download(struct target *target, GstVideoFrame *out, GError **error)
{
    ph_graph *graph = target->over_black;
    if (!graph)
        return read_image(target->queue, &target->picture, out, error);
    return succeeded(ph_graph_feed_device(graph, "image", &target->picture), error) &&
           succeeded(ph_graph_submit(graph, NULL), error) &&
           read_image(target->queue, &target->opaque, out, error) &&
           succeeded(ph_graph_wait(graph, 0), error);
}
