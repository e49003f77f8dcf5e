#include "media/video/streams.h"

#include "base/text.h"

/* The colours of an animated AVIF, or the stream that comes after `previous`. The file also has
 * stills, which FFmpeg may list before them. NULL for any other file. */
static AVStream *next_animation(const AVFormatContext *container, const AVStream *previous)
{
    const AVDictionaryEntry *brand = av_dict_get(container->metadata, "major_brand", NULL, 0);
    if (!brand || !same(brand->value, "avis"))
        return NULL;
    for (unsigned i = previous ? previous->index + 1 : 0; i < container->nb_streams; i++) {
        AVStream *stream = container->streams[i];
        if (stream->codecpar->codec_id == AV_CODEC_ID_AV1 && stream->nb_frames > 1)
            return stream;
    }
    return NULL;
}

/* An icon has its picture in several sizes. */
static AVStream *widest_stream(const AVFormatContext *container)
{
    AVStream *widest = NULL;
    for (unsigned i = 0; i < container->nb_streams; i++)
        if (!widest || container->streams[i]->codecpar->width > widest->codecpar->width)
            widest = container->streams[i];
    return widest;
}

AVStream *picture_stream(AVFormatContext *container)
{
    const AVCodec *decoder = NULL;
    const int best = av_find_best_stream(container, AVMEDIA_TYPE_VIDEO, -1, -1, &decoder, 0);
    /* FFmpeg would draw a text file as a terminal does. */
    if (best < 0 || same(container->iformat->name, "tty"))
        return NULL;
    if (same(container->iformat->name, "ico"))
        return widest_stream(container);
    AVStream *animation = next_animation(container, NULL);
    return animation ? animation : container->streams[best];
}

AVStream *alpha_stream(const AVFormatContext *container)
{
    const AVStream *colors = next_animation(container, NULL);
    return colors ? next_animation(container, colors) : NULL;
}

void discard_other_streams(AVFormatContext *container, const AVStream *picture)
{
    const AVProgram *program = av_find_program_from_stream(container, NULL, picture->index);
    for (unsigned i = 0; i < container->nb_streams; i++) {
        AVStream *stream = container->streams[i];
        bool belongs = !program;
        for (unsigned j = 0; program && j < program->nb_stream_indexes; j++)
            belongs |= program->stream_index[j] == i;
        if (stream != picture && !(belongs && stream->codecpar->codec_type == AVMEDIA_TYPE_AUDIO))
            stream->discard = AVDISCARD_ALL;
    }
}
