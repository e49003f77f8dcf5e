/* From an input's packets to its frames. */
#include "media/internal.h"

static int allocate_within_limit(AVCodecContext *codec, AVFrame *frame, int flags)
{
    const int result = check_size(frame->width, frame->height);
    return result < 0 ? result : avcodec_default_get_buffer2(codec, frame, flags);
}

ph_status decoder_open(struct decoder *decoder)
{
    const struct input *input = &decoder->input;
    const AVCodec *kind = NULL;
    TRY(input_open(&decoder->input, &kind));
    AVCodecContext *codec = decoder->codec = avcodec_alloc_context3(kind);
    decoder->packet = av_packet_alloc();
    if (!codec || !decoder->packet)
        return error_out_of_memory();
    int result = avcodec_parameters_to_context(codec, input->stream->codecpar);
    codec->max_pixels = MAX_PIXELS;
    /* Decoding several frames at once holds each back, which a live picture cannot afford. */
    codec->thread_count = input->info.is_still ? 1 : 0;
    codec->thread_type =
        FF_THREAD_SLICE | (input->info.is_live || input->info.is_pipe ? 0 : FF_THREAD_FRAME);
    /* Only decoding tells an image's size. */
    if (input->info.is_still)
        codec->get_buffer2 = allocate_within_limit;
    /* Otherwise the missing part of a JPEG is made up. */
    if (input->is_images && kind->id == AV_CODEC_ID_MJPEG)
        codec->err_recognition = AV_EF_EXPLODE;
    if (result >= 0)
        result = avcodec_open2(codec, kind, NULL);
    return read_status(result, input_name(input, 0));
}

/* `result` gets the codec's answer. */
static ph_status send_packet(struct decoder *decoder, int *result)
{
    const char *name = input_name(&decoder->input, decoder->input.packets);
    const ph_status status = input_next(&decoder->input, decoder->packet);
    if (status < 0)
        return status;
    if (decoder->codec->codec_id == AV_CODEC_ID_TIFF)
        TRY(tiff_check_samples(decoder->packet, name));
    *result = decoder->codec->codec_id == AV_CODEC_ID_PNG ? png_keep_alpha(decoder->packet) : 0;
    if (*result >= 0)
        *result = avcodec_send_packet(decoder->codec, status == PH_OK ? decoder->packet : NULL);
    av_packet_unref(decoder->packet);
    return PH_OK;
}

ph_status decoder_next(struct decoder *decoder, AVFrame *frame)
{
    for (;;) {
        int result = avcodec_receive_frame(decoder->codec, frame);
        decoder->frames += result >= 0;
        if (result >= 0 || result == AVERROR_EOF)
            return result >= 0 ? PH_OK : MEDIA_END;
        if (result == AVERROR(EAGAIN))
            TRY(send_packet(decoder, &result));
        /* A live source loses packets now and then, and recovers at the next key frame. */
        if (result != AVERROR_INVALIDDATA || !decoder->input.info.is_live)
            TRY(read_status(result, input_name(&decoder->input, decoder->frames)));
    }
}

void decoder_close(struct decoder *decoder)
{
    av_packet_free(&decoder->packet);
    avcodec_free_context(&decoder->codec);
    input_close(&decoder->input);
}
