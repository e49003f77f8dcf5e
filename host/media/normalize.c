/* Turns a decoded frame upright and into a format that ports take. The usual video formats pass
 * untouched, to be converted on the device. */
#include "media/internal.h"

#include "base/text.h"

#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
#include <libavutil/avstring.h>
#include <libavutil/pixdesc.h>
#include <stdlib.h>

/* FFmpeg has no format for interleaved floats, so such a frame goes as grey, four times as wide. */
static char is_interleaved;

static const struct {
    enum AVPixelFormat ffmpeg;
    ph_format own;
} port_formats[] = {
    {AV_PIX_FMT_YUV420P, PH_FORMAT_YUV420P}, {AV_PIX_FMT_YUVJ420P, PH_FORMAT_YUV420P},
    {AV_PIX_FMT_NV12, PH_FORMAT_NV12},       {AV_PIX_FMT_YUYV422, PH_FORMAT_YUYV},
    {AV_PIX_FMT_RGB24, PH_FORMAT_RGB8},      {AV_PIX_FMT_BGR24, PH_FORMAT_BGR8},
    {AV_PIX_FMT_BGRA, PH_FORMAT_BGRA8},      {AV_PIX_FMT_RGBA, PH_FORMAT_RGBA8},
    {AV_PIX_FMT_RGBA64, PH_FORMAT_RGBA16},   {AV_PIX_FMT_GRAY8, PH_FORMAT_R8},
    {AV_PIX_FMT_GRAY16, PH_FORMAT_R16},      {AV_PIX_FMT_GRAYF32, PH_FORMAT_R32F},
};

static ph_format port_format(enum AVPixelFormat format)
{
    for (int i = 0; i < COUNT_OF(port_formats); i++)
        if (port_formats[i].ffmpeg == format)
            return port_formats[i].own;
    return PH_FORMAT_NONE;
}

static bool device_knows_matrix(enum AVColorSpace space)
{
    return space == AVCOL_SPC_BT709 || space == AVCOL_SPC_BT470BG || space == AVCOL_SPC_SMPTE170M ||
           space == AVCOL_SPC_UNSPECIFIED;
}

static bool is_yuv(const AVPixFmtDescriptor *format)
{
    return format->nb_components > 2 && !(format->flags & AV_PIX_FMT_FLAG_RGB);
}

/* An image file gets its colour interpolated, as image viewers do. */
static enum AVPixelFormat target_format(const AVFrame *frame, bool is_image_file)
{
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(frame->format);
    const bool is_grey = format->nb_components == 1 && !(format->flags & AV_PIX_FMT_FLAG_PAL);
    if (port_format(frame->format) &&
        (!is_yuv(format) || (!is_image_file && device_knows_matrix(frame->colorspace))))
        return frame->format;
    if (format->flags & AV_PIX_FMT_FLAG_FLOAT)
        return is_grey                      ? AV_PIX_FMT_GRAYF32
               : format->nb_components == 3 ? AV_PIX_FMT_GBRPF32
                                            : AV_PIX_FMT_GBRAPF32;
    if (format->comp[0].depth > 8)
        return is_grey ? AV_PIX_FMT_GRAY16 : AV_PIX_FMT_RGBA64;
    return is_grey ? AV_PIX_FMT_GRAY8 : AV_PIX_FMT_RGBA;
}

/* A phone's rotation, or a photograph's EXIF orientation. NULL if there is none. */
static const int32_t *display_matrix(const struct input *input, const AVFrame *frame)
{
    const AVFrameSideData *own = av_frame_get_side_data(frame, AV_FRAME_DATA_DISPLAYMATRIX);
    const uint8_t *matrix = own ? own->data : NULL;
#if LIBAVFORMAT_VERSION_MAJOR < 61 /* later ones copy it to each frame */
    if (!matrix)
        matrix = av_stream_get_side_data(input->stream, AV_PKT_DATA_DISPLAYMATRIX, NULL);
#endif
    (void)input;
    return (const int32_t *)matrix;
}

/* FFmpeg widens YUV by shifting it, which leaves white short of 65535. */
static void add_white_point(char *recipe, size_t size, const AVFrame *frame)
{
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(frame->format);
    const int depth = frame->color_range == AVCOL_RANGE_JPEG ? format->comp[0].depth : 8;
    const int white = ((1 << depth) - 1) << (16 - depth);
    av_strlcatf(recipe, size, "lutrgb=r=val*65535/%d:g=val*65535/%d:b=val*65535/%d,", white, white,
                white);
}

static void write_recipe(char *recipe, size_t size, const struct input *input, const AVFrame *frame)
{
    static const int32_t upright[9] = {1, 0, 0, 0, 1, 0, 0, 0, 1};
    const int32_t *matrix = display_matrix(input, frame);
    matrix = matrix ? matrix : upright;
    const bool transposes = llabs(matrix[1]) > llabs(matrix[0]);
    const enum AVPixelFormat target =
        target_format(frame, input->info.is_still || input->source.file_count);
    snprintf(recipe, size, "buffer=video_size=%dx%d:pix_fmt=%d:time_base=1/1,%sformat=%s,",
             frame->width, frame->height, frame->format,
             target == frame->format ? "" : "scale=flags=bilinear+accurate_rnd+full_chroma_int,",
             av_get_pix_fmt_name(target));
    if (target == AV_PIX_FMT_RGBA64 && is_yuv(av_pix_fmt_desc_get(frame->format)))
        add_white_point(recipe, size, frame);
    av_strlcatf(recipe, size, "%s%s%sbuffersink", transposes ? "transpose=cclock_flip," : "",
                matrix[transposes ? 3 : 0] < 0 ? "hflip," : "",
                matrix[transposes ? 1 : 4] < 0 ? "vflip," : "");
}

static int build_filters(struct normalizer *normalizer)
{
    AVFilterInOut *inputs = NULL;
    AVFilterInOut *outputs = NULL;
    AVFilterGraph *graph = normalizer->graph = avfilter_graph_alloc();
    const int result = graph ? avfilter_graph_parse2(graph, normalizer->recipe, &inputs, &outputs)
                             : AVERROR(ENOMEM);
    avfilter_inout_free(&inputs);
    avfilter_inout_free(&outputs);
    if (result < 0)
        return result;
    normalizer->in = graph->filters[0];
    normalizer->out = graph->filters[graph->nb_filters - 1];
    return avfilter_graph_config(graph, NULL);
}

static int interleave_floats(AVFrame *frame)
{
    AVFrame *packed = new_frame(AV_PIX_FMT_GRAYF32, frame->width * 4, frame->height);
    if (!packed)
        return AVERROR(ENOMEM);
    packed->opaque = &is_interleaved;
    for (ptrdiff_t y = 0; y < frame->height; y++) {
        float *row = (float *)(packed->data[0] + y * packed->linesize[0]);
        for (int i = 0; i < packed->width; i++) {
            const int plane = plane_of_channel(i % 4);
            row[i] = frame->data[plane]
                         ? ((const float *)(frame->data[plane] + y * frame->linesize[plane]))[i / 4]
                         : 1;
        }
    }
    av_frame_unref(frame);
    av_frame_move_ref(frame, packed);
    av_frame_free(&packed);
    return 0;
}

ph_status normalize(struct normalizer *normalizer, const struct input *input, AVFrame *frame)
{
    char recipe[sizeof(normalizer->recipe)];
    int result = 0;
    write_recipe(recipe, sizeof(recipe), input, frame);
    if (!same(recipe, normalizer->recipe)) {
        normalizer_close(normalizer);
        memcpy(normalizer->recipe, recipe, sizeof(recipe));
        result = build_filters(normalizer);
    }
    if (result >= 0)
        result = av_buffersrc_add_frame(normalizer->in, frame);
    if (result >= 0)
        result = av_buffersink_get_frame(normalizer->out, frame);
    if (result >= 0 && !port_format(frame->format))
        result = interleave_floats(frame);
    if (result < 0)
        normalizer_close(normalizer);
    return read_status(result, input->source.name);
}

void normalizer_close(struct normalizer *normalizer)
{
    avfilter_graph_free(&normalizer->graph);
    *normalizer = (struct normalizer){0};
}

ph_frame describe_frame(const AVFrame *frame)
{
    const bool is_full =
        frame->color_range == AVCOL_RANGE_JPEG || frame->format == AV_PIX_FMT_YUVJ420P;
    const bool is_float_color = frame->opaque == &is_interleaved;
    return (ph_frame){
        .format = is_float_color ? PH_FORMAT_RGBA32F : port_format(frame->format),
        .width = frame->width / (is_float_color ? 4 : 1),
        .height = frame->height,
        .color_space = (frame->colorspace == AVCOL_SPC_BT709 ? PH_BT709 : PH_BT601) + is_full,
        .planes = {frame->data[0], frame->data[1], frame->data[2]},
        .strides = {frame->linesize[0], frame->linesize[1], frame->linesize[2]},
    };
}
