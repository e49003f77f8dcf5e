#ifndef MEDIA_INTERNAL_H
#define MEDIA_INTERNAL_H

#include "base/error.h"
#include "media/media.h"

#include <libavcodec/avcodec.h>
#include <libavfilter/avfilter.h>
#include <libavformat/avformat.h>
#include <stdatomic.h>

/* PH_OK for a result that is not negative; else `status`, with FFmpeg's reason after `name`. */
ph_status ffmpeg_status(int result, ph_status status, const char *name);

/* ---- decoder.c: one open source ------------------------------------------------------------ */

struct decoder {
    const char *source;
    const atomic_bool *is_stopping;
    struct media_info info;
    double deadline; /* for the call under way */
    AVFormatContext *container;
    const AVStream *stream;
    AVCodecContext *codec;
    AVPacket *packet;
};

/* Set `source` and `is_stopping` first. Close it after a failure too. */
ph_status decoder_open(struct decoder *decoder);
/* PH_OK, MEDIA_END or a failure. */
ph_status decoder_next(struct decoder *decoder, AVFrame *frame);
void decoder_close(struct decoder *decoder);

/* ---- normalize.c: from what a codec gives to what a port takes ----------------------------- */

struct normalizer {
    AVFilterGraph *graph;
    AVFilterContext *in, *out;
    char recipe[256];
};

/* Replaces the frame with one that is upright and in a port's format. */
ph_status normalize(struct normalizer *normalizer, const struct decoder *decoder, AVFrame *frame);
void normalizer_close(struct normalizer *normalizer);
ph_frame describe_frame(const AVFrame *frame);

/* ---- reader.c and writer.c ----------------------------------------------------------------- */

ph_status reader_open(const char *source, struct media_reader **reader, struct media_info *info);
ph_status reader_read(struct media_reader *reader, double patience, ph_frame *frame, double *time);
void reader_close(struct media_reader *reader);

bool is_image_name(const char *path);
bool is_video_name(const char *path);
ph_status write_image(const char *path, const ph_frame *frame);
ph_status writer_open(const char *path, struct media_rate rate, struct media_writer **writer);
ph_status writer_write(struct media_writer *writer, const ph_frame *frame, double time);
ph_status writer_close(struct media_writer *writer);

/* ---- encoder.c ----------------------------------------------------------------------------- */

struct encoder {
    const char *path;
    AVCodecContext *codec;
    struct SwsContext *scaler;
    AVPacket *packet;
};

/* `rate` is zero for a still. Set `path` first. Close it after a failure too. */
ph_status encoder_open(struct encoder *encoder, enum AVCodecID id, const ph_frame *first,
                       struct media_rate rate, bool wants_global_header);
/* NULL ends the stream. */
ph_status encoder_send(struct encoder *encoder, const ph_frame *frame, int64_t timestamp);
void encoder_close(struct encoder *encoder);

#endif
