#include "media/stills/formats.h"

#include "base/arena.h"

#include <libavformat/avformat.h>

enum {
    PLAIN = HOLDS_GREY | HOLDS_COLOR | HOLDS_8_BITS,
    DEEP = PLAIN | HOLDS_16_BITS,
    CUT_OUT = HOLDS_COLOR | HOLDS_ALPHA | HOLDS_8_BITS,
    FLOATS = HOLDS_GREY | HOLDS_COLOR | HOLDS_FLOATS,
    ONE_BIT = HOLDS_GREY | HOLDS_8_BITS | HOLDS_ROUGHLY,
};

static const struct still_format formats[] = {
    {"png", DEEP | HOLDS_ALPHA, .saver = BY_PNG},
    {"jpg,jpeg,jpe,jfif", PLAIN | HOLDS_ROUGHLY, .saver = BY_JPEG},
    {"tif,tiff", DEEP | HOLDS_ALPHA | HOLDS_FLOATS | HOLDS_INTEGERS, .saver = BY_TIFF},
    {"webp", CUT_OUT, 16383, .saver = BY_WEBP},
    {"gif", CUT_OUT | HOLDS_ROUGHLY, .saver = BY_GIF},
    {"avif", CUT_OUT | HOLDS_16_BITS | HOLDS_ROUGHLY, 16384, .saver = BY_AVIF},
    {"heic,heif", CUT_OUT | HOLDS_16_BITS | HOLDS_ROUGHLY, 16384, .saver = BY_HEIC},

    {"exr", FLOATS | HOLDS_ALPHA, .encoder = "exr", "compression=zip16"},
    {"jxl", DEEP | HOLDS_ALPHA, .encoder = "libjxl", "effort=3"},
    {"jp2", DEEP | HOLDS_ALPHA, .encoder = "libopenjpeg", "format=jp2"},
    {"j2k,j2c", DEEP | HOLDS_ALPHA, .encoder = "libopenjpeg", "format=j2k"},
    {"dpx", DEEP | HOLDS_ALPHA, .encoder = "dpx"},
    {"sgi", DEEP | HOLDS_ALPHA, .encoder = "sgi"},
    {"pam", DEEP | HOLDS_ALPHA, .encoder = "pam"},
    {"ppm", DEEP & ~HOLDS_GREY, .encoder = "ppm"},
    {"pgm", DEEP & ~HOLDS_COLOR, .encoder = "pgm"},
    {"pbm", ONE_BIT, .encoder = "pbm"},
    {"pfm", FLOATS, .encoder = "pfm"},
    {"phm", FLOATS | HOLDS_ROUGHLY, .encoder = "phm"},
    {"hdr", HOLDS_COLOR | HOLDS_FLOATS | HOLDS_ROUGHLY, .encoder = "hdr"},
    {"bmp", PLAIN | HOLDS_ALPHA, .encoder = "bmp"},
    {"tga", PLAIN | HOLDS_ALPHA, .encoder = "targa"},
    {"qoi", CUT_OUT, .encoder = "qoi"},
    {"pcx", PLAIN, .encoder = "pcx"},
    {"sun,ras,rs,im1,im8,im24,sunras", PLAIN, .encoder = "sunrast", "rle=0"},
    {"jls", PLAIN | HOLDS_16_BIT_GREY, .encoder = "jpegls"},
    {"ljpg", PLAIN & ~HOLDS_GREY, .encoder = "ljpeg"},
    {"pix", PLAIN, .encoder = "alias_pix"},
    {"xwd", PLAIN, .encoder = "xwd"},
    {"xbm", ONE_BIT, .encoder = "xbm"},
    {"wbmp", ONE_BIT, .encoder = "wbmp"},
    {"xface", ONE_BIT, .encoder = "xface"},
    {"pgmyuv", HOLDS_COLOR | HOLDS_8_BITS | HOLDS_ROUGHLY, .encoder = "pgmyuv"},
    {"vbn", CUT_OUT, .encoder = "vbn", "format=raw"},
    {"y", DEEP & ~HOLDS_COLOR, .encoder = "rawvideo"},
};

const struct still_format *still_format_of(const char *name)
{
    for (int i = 0; i < COUNT_OF(formats); i++)
        if (av_match_ext(name, formats[i].endings))
            return &formats[i];
    return NULL;
}
