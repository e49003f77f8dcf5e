#ifndef MEDIA_INTERNAL_H
#define MEDIA_INTERNAL_H

#include "base/error.h"
#include "base/os.h"
#include "media/media.h"

#include <libavcodec/avcodec.h>
#include <libavfilter/avfilter.h>
#include <libavformat/avformat.h>
#include <stdatomic.h>

enum { MAX_PIXELS = 250000000, MAX_IMAGE_BYTES = 2000 << 20 };

/* FFmpeg's planes of floats are green, blue, red and alpha. */
static inline int plane_of_channel(int channel)
{
    return (const int[]){2, 0, 1, 3}[channel];
}

/* ---- module.c ------------------------------------------------------------------------------ */

/* A file's path, such that a colon in it means nothing to FFmpeg. */
struct address {
    char text[sizeof("file:") + OS_PATH_BYTES];
};

struct address address_of(const char *path);
/* With room for its pixels. NULL if memory has run out. */
AVFrame *new_frame(enum AVPixelFormat format, int width, int height);

/* ---- errors.c ------------------------------------------------------------------------------ */

/* PH_OK for a result that is not negative; else `status`, with FFmpeg's reason after `name`. */
ph_status ffmpeg_status(int result, ph_status status, const char *name);
/* The same for opening or decoding a source. */
ph_status read_status(int result, const char *name);
/* 0, or a result that read_status() explains. */
int check_size(unsigned width, unsigned height);
void watch_log(void *context, int level, const char *format, va_list arguments);

/* ---- input.c: a source's packets ----------------------------------------------------------- */

struct input {
    struct media_source source;
    const atomic_bool *is_stopping;
    struct media_info info;
    bool is_images;
    bool can_drop;   /* a camera or a URL */
    double deadline; /* for the call under way, if so */
    int64_t packets;
    bool is_cut_short;          /* which may be known some packets before the end */
    AVFormatContext *container; /* whose `opaque` is this */
    AVStream *stream;
    FILE *pipe;
    AVIOContext *pipe_io;
};

/* Set `source` and `is_stopping` first. Close it after a failure too. */
ph_status input_open(struct input *input, const AVCodec **codec);
/* PH_OK, MEDIA_END or a failure. */
ph_status input_next(struct input *input, AVPacket *packet);
/* The file that holds this frame, for messages. */
const char *input_name(const struct input *input, int64_t frame);
void input_close(struct input *input);

/* ---- decoder.c, png.c and tiff.c: its frames ------------------------------------------------- */

struct decoder {
    struct input input;
    AVCodecContext *codec;
    AVPacket *packet;
    int64_t frames;
};

/* As their namesakes above. */
ph_status decoder_open(struct decoder *decoder);
ph_status decoder_next(struct decoder *decoder, AVFrame *frame);
void decoder_close(struct decoder *decoder);

int png_keep_alpha(AVPacket *packet);
ph_status tiff_check_samples(const AVPacket *file, const char *name);

/* ---- normalize.c: from what a codec gives to what a port takes ----------------------------- */

struct normalizer {
    AVFilterGraph *graph;
    AVFilterContext *in, *out;
    char recipe[512];
};

/* Replaces the frame with one that is upright and in a port's format. */
ph_status normalize(struct normalizer *normalizer, const struct input *input, AVFrame *frame);
void normalizer_close(struct normalizer *normalizer);
ph_frame describe_frame(const AVFrame *frame);

/* ---- reader.c and writer.c ----------------------------------------------------------------- */

ph_status reader_open(const struct media_source *source, struct media_reader **reader,
                      struct media_info *info);
ph_status reader_read(struct media_reader *reader, double patience, ph_frame *frame, double *time);
void reader_close(struct media_reader *reader);

bool is_image_name(const char *path);
bool is_video_name(const char *path);
ph_status write_image(const char *path, const ph_frame *frame);
ph_status writer_open(const char *name, const char *path, struct media_rate rate,
                      struct media_writer **writer);
ph_status writer_write(struct media_writer *writer, const ph_frame *frame, double time);
ph_status writer_close(struct media_writer *writer, bool *is_playable);

/* ---- encoder.c ----------------------------------------------------------------------------- */

struct encoder {
    const char *name; /* for messages */
    AVCodecContext *codec;
    struct SwsContext *scaler;
    AVPacket *packet;
};

/* `rate` is zero for a still. Set `name` first. Close it after a failure too. */
ph_status encoder_open(struct encoder *encoder, enum AVCodecID id, const ph_frame *first,
                       struct media_rate rate, bool wants_global_header);
/* NULL ends the stream. */
ph_status encoder_send(struct encoder *encoder, const ph_frame *frame, int64_t timestamp);
void encoder_close(struct encoder *encoder);

#endif
