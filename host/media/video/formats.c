#include "media/video/formats.h"

#include "base/error.h"
#include "base/text.h"

#include <libavformat/avformat.h>
#include <libavutil/avstring.h>

enum { WORD_BYTES = 32 };

#define H264 "h264 h264-8bit"
#define BROADCAST_SOUNDS "aac mp3 mp2 ac3 eac3 dts opus"

static const struct container_kind containers[] = {
    {"mp4,m4v", "mp4", H264 " hevc av1 vp9 mpeg4", "aac",
     .copied_sounds = "aac mp3 ac3 eac3 alac opus"},
    {"mov", "mov", H264 " hevc prores hap qtrle png mjpeg mpeg4", "aac",
     .copied_sounds = "aac mp3 ac3 eac3 alac pcm"},
    {"mkv", "matroska", H264 " hevc av1 ffv1 vp9 vp8 prores mjpeg mpeg2 mpeg4", "aac",
     .copied_sounds = BROADCAST_SOUNDS " vorbis flac alac truehd pcm"},
    {"webm", "webm", "vp9 vp8 av1", "libopus", .copied_sounds = "opus vorbis"},
    {"avi", "avi", H264 " mpeg4 mjpeg ffv1 hap png", "pcm_s16le",
     .copied_sounds = "mp3 mp2 ac3 pcm_s16le pcm_s24le", .has_fixed_rate = true,
     .has_unstamped_sound = true},
    {"ts,m2t,mts,m2ts", "mpegts", H264 " hevc mpeg2", "aac", .copied_sounds = BROADCAST_SOUNDS},
    {"mpg,mpeg,vob", "vob", "mpeg2", "mp2", .copied_sounds = "mp2 mp3 ac3", .has_fixed_rate = true},
    {"mxf", "mxf", "mpeg2", "pcm_s24le", .copied_sounds = "", .has_fixed_rate = true,
     .has_unstamped_sound = true},
    {"ogv,ogg", "ogg", "theora", "libvorbis", .copied_sounds = "vorbis opus",
     .has_fixed_rate = true},
    {"flv", "flv", "h264-8bit", "aac", .copied_sounds = "aac", .has_one_track = true},
    {"3gp,3g2", "3gp", "h264-8bit mpeg4", "aac", .copied_sounds = "aac amr_nb amr_wb"},
    {"wmv,asf", "asf", "wmv", "wmav2", .copied_sounds = "wmav1 wmav2 mp3", .has_fixed_rate = true,
     .has_square_pixels = true},
    {"nut", "nut", "ffv1 " H264 " mpeg4", "pcm_s16le",
     .copied_sounds = "mp3 mp2 ac3 opus vorbis flac pcm"},
    {"gif", "gif", "gif", .has_square_pixels = true, .always_has_alpha = true},
    {"apng", "apng", "apng", .has_square_pixels = true, .always_has_alpha = true},
    {"y4m", "yuv4mpegpipe", "yuv", .has_fixed_rate = true},
    {"ivf", "ivf", "vp9 vp8 av1", .has_square_pixels = true},
    {"h264,264", "h264", H264, .has_fixed_rate = true},
    {"hevc,h265,265", "hevc", "hevc", .has_fixed_rate = true},
    {"m2v", "mpeg2video", "mpeg2", .has_fixed_rate = true},
    {"mjpeg,mjpg", "mjpeg", "mjpeg", .has_fixed_rate = true},
};

#define YUV420                                                                                     \
    {                                                                                              \
        "yuv420p", "yuv420p10"                                                                     \
    }
#define X264 .quality = {"crf", 45, 12, 1}, .options = "preset=veryfast", .odd_is_444 = true
#define QUANTIZER .quality = {"global_quality", 31, 1, 1}

static const struct codec_kind codecs[] = {
    {"h264", "libx264 libopenh264", YUV420, X264},
    {"h264-8bit", "libx264 libopenh264", {"yuv420p"}, X264},
    {"hevc", "libx265", YUV420, .quality = {"crf", 45, 11, 1},
     .options = "preset=veryfast x265-params=log-level=none", .odd_is_444 = true},
    {"av1", "libaom-av1", YUV420, .quality = {"crf", 63, 12, 1}, .options = "cpu-used=6 row-mt=1",
     .odd_is_444 = true},
    {"vp9",
     "libvpx-vp9",
     YUV420,
     {"yuva420p"},
     .quality = {"crf", 63, 12, 1},
     .options = "cpu-used=4 row-mt=1",
     .odd_is_444 = true},
    /* Its rate is only a ceiling. */
    {"vp8",
     "libvpx",
     {"yuv420p"},
     {"yuva420p"},
     .quality = {"crf", 63, 5, 4},
     .options = "b=200M auto-alt-ref=0 cpu-used=4"},
    {"prores",
     "prores_ks",
     {"yuv422p10"},
     {"yuva444p10"},
     .quality = {"global_quality", 31, 3, 1},
     .options = "vendor=apl0",
     .odd_is_444 = true},
    {"hap", "hap", {"rgba"}, {"rgba"}, .options = ""},
    {"ffv1", "ffv1", {"bgr0", "gbrp16"}, {"bgra", "gbrap16"}, {"gray", "gray16"}, .options = ""},
    {"qtrle", "qtrle", {"rgb24"}, {"argb"}, .options = ""},
    {"png",
     "png",
     {"rgb24", "rgb48be"},
     {"rgba", "rgba64be"},
     {"gray", "gray16be"},
     .options = "pred=paeth"},
    /* At 16 bits, FFmpeg writes frames that it cannot read. */
    {"apng", "apng", {"rgb24"}, {"rgba"}, {"gray"}, .options = "pred=paeth"},
    {"mjpeg", "mjpeg", {"yuvj444p"}, QUANTIZER, .options = "qmin=1"},
    {"mpeg2", "mpeg2video", {"yuv420p"}, QUANTIZER, .options = "qmin=1"},
    {"mpeg4", "mpeg4", {"yuv420p"}, QUANTIZER, .options = "qmin=1"},
    /* Its finest quantizer overflows at sharp edges. */
    {"wmv", "wmv2", {"yuv420p"}, QUANTIZER, .options = "qmin=2 trellis=1"},
    /* Key frames only: libtheora 1.2 gives a repeated frame no data, and FFmpeg mistimes those. */
    {"theora",
     "libtheora",
     {"yuv444p"},
     .quality = {"global_quality", 0, 9.5, 10},
     .options = "g=1"},
    /* Each frame has a palette of its own, so none can be told as changes to the last. */
    {"gif", "gif", {"pal8"}, {"pal8"}, .options = "gifflags=0 global_palette=0"},
    {"yuv", "wrapped_avframe", {"yuv420p"}, .options = ""},
};

/* Takes the first of `words`, which are separated by spaces. False if there is none. */
static bool take_word(const char **words, char word[WORD_BYTES])
{
    const size_t length = strcspn(*words, " ");
    snprintf(word, WORD_BYTES, "%.*s", (int)length, *words);
    *words += length + strspn(*words + length, " ");
    return length > 0;
}

const struct container_kind *container_for(const char *name)
{
    for (int i = 0; i < COUNT_OF(containers); i++)
        if (av_match_ext(name, containers[i].endings))
            return &containers[i];
    return NULL;
}

static const struct codec_kind *codec_named(const char *name)
{
    for (int i = 0; i < COUNT_OF(codecs); i++)
        if (same(codecs[i].name, name))
            return &codecs[i];
    return NULL;
}

/* The alpha of VP8 and VP9 is a second picture, which only Matroska and WebM have a place for. */
static bool keeps_alpha(const struct container_kind *container, const struct codec_kind *codec)
{
    return codec->alpha[0] &&
           (!starts_with(codec->name, "vp") || has_word("matroska webm", container->muxer));
}

/* NULL if none will do. */
static const struct codec_kind *usual_codec(const struct container_kind *container, bool with_alpha)
{
    char name[WORD_BYTES];
    for (const char *names = container->codecs; take_word(&names, name);)
        if (!with_alpha || keeps_alpha(container, codec_named(name)))
            return codec_named(name);
    return NULL;
}

ph_status choose_video_format(const struct media_video *video, struct video_format *format)
{
    const struct container_kind *container = container_for(video->name);
    if (video->codec && (!codec_named(video->codec) || !has_word(container->codecs, video->codec)))
        return INVALID("%s: this kind of file cannot hold --codec %s; it takes %s", video->name,
                       video->codec, container->codecs);
    const struct codec_kind *codec =
        video->codec ? codec_named(video->codec) : usual_codec(container, video->keeps_alpha);
    if (!codec || (video->keeps_alpha && !keeps_alpha(container, codec)))
        return INVALID("%s: %s has no alpha in this kind of file; for --alpha, write .mov (prores, "
                       "hap, qtrle or png), .webm (vp9 or vp8) or .mkv (ffv1)",
                       video->name, (codec ? codec : usual_codec(container, false))->name);
    *format = (struct video_format){container, codec, NULL,
                                    video->keeps_alpha || container->always_has_alpha};
    char name[WORD_BYTES];
    for (const char *names = codec->encoders; !format->encoder && take_word(&names, name);)
        format->encoder = avcodec_find_encoder_by_name(name);
    if (!format->encoder)
        return INVALID("%s: this FFmpeg cannot encode %s; choose another --codec or ending",
                       video->name, codec->name);
    return PH_OK;
}

bool container_copies(const struct container_kind *container, enum AVCodecID sound)
{
    const char *name = avcodec_get_name(sound);
    const bool is_usual_pcm =
        has_word("pcm_s16le pcm_s16be pcm_s24le pcm_s24be pcm_s32le pcm_f32le", name);
    return has_word(container->copied_sounds, name) ||
           (is_usual_pcm && has_word(container->copied_sounds, "pcm"));
}
