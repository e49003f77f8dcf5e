#include "media/video/tone_map.h"

#include "media/hdr.h"
#include "media/video/frames.h"

#include <libavutil/mastering_display_metadata.h>
#include <libavutil/mem.h>
#include <math.h>

enum { LEVELS = 65536, STEPS = 16384 };

static const float screen_gamma = 2.4F;

/* The last two go by the square root of light, which spaces their steps as the eye does. */
struct tone_tables {
    float light_of_level[LEVELS];
    float hlg_gain[STEPS + 1];
    uint16_t level_of_light[STEPS + 1];
};

typedef float gamut[3][3]; /* to BT.709's primaries, in linear light */
static const gamut from_bt709 = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
static const gamut from_bt2020 = {
    {1.6605F, -0.5876F, -0.0729F}, {-0.1246F, 1.1329F, -0.0083F}, {-0.0182F, -0.1006F, 1.1188F}};
static const gamut from_p3 = {
    {1.2249F, -0.2249F, 0}, {-0.0421F, 1.0421F, 0}, {-0.0196F, -0.0786F, 1.0982F}};

static const gamut *gamut_of(const AVFrame *frame)
{
    switch (frame->color_primaries) {
    case AVCOL_PRI_BT2020: return &from_bt2020;
    case AVCOL_PRI_SMPTE431:
    case AVCOL_PRI_SMPTE432: return &from_p3;
    default: return &from_bt709;
    }
}

bool is_hdr(const AVFrame *frame)
{
    return frame->color_trc == AVCOL_TRC_ARIB_STD_B67 || frame->color_trc == AVCOL_TRC_SMPTE2084;
}

bool needs_tone_map(const AVFrame *frame)
{
    return is_hdr(frame) || gamut_of(frame) != &from_bt709;
}

static void fill_tables(struct tone_tables *tables, const AVFrame *tagged)
{
    for (int level = 0; level < LEVELS; level++) {
        const float signal = (float)level / (LEVELS - 1);
        tables->light_of_level[level] =
            is_hdr(tagged) ? hdr_light(tagged->color_trc, signal) : powf(signal, screen_gamma);
    }
    for (int step = 0; step <= STEPS; step++) {
        const float light = powf((float)step / STEPS, 2);
        tables->hlg_gain[step] = hlg_gain(light);
        tables->level_of_light[step] = (uint16_t)lrintf(powf(light, 1 / screen_gamma) * UINT16_MAX);
    }
}

static int step_of(float light)
{
    return (int)(sqrtf(av_clipf(light, 0, 1)) * STEPS + 0.5F);
}

/* Zero if the frame does not say. */
static float stated_peak(const AVFrame *frame)
{
    const AVFrameSideData *content =
        av_frame_get_side_data(frame, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL);
    const AVFrameSideData *screen =
        av_frame_get_side_data(frame, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA);
    const AVContentLightMetadata *light = content ? (const void *)content->data : NULL;
    const AVMasteringDisplayMetadata *master = screen ? (const void *)screen->data : NULL;
    if (light && light->MaxCLL)
        return (float)light->MaxCLL;
    return master && master->has_luminance ? (float)av_q2d(master->max_luminance) : 0;
}

static void map_row(const struct tone_tables *tables, const AVFrame *tagged, float peak,
                    uint16_t *pixel)
{
    const gamut *matrix = gamut_of(tagged);
    const bool is_hlg = tagged->color_trc == AVCOL_TRC_ARIB_STD_B67;
    for (int x = 0; x < tagged->width; x++, pixel += 4) {
        const float red = tables->light_of_level[pixel[0]];
        const float green = tables->light_of_level[pixel[1]];
        const float blue = tables->light_of_level[pixel[2]];
        const float gain =
            is_hlg ? tables->hlg_gain[step_of(0.2627F * red + 0.6780F * green + 0.0593F * blue)]
                   : 1;
        float light[3];
        for (int i = 0; i < 3; i++)
            light[i] =
                gain * ((*matrix)[i][0] * red + (*matrix)[i][1] * green + (*matrix)[i][2] * blue);
        /* One factor for all three channels keeps the hue. */
        const float factor =
            peak > 1 ? hdr_compression(FFMAX3(light[0], light[1], light[2]), peak) : 1;
        for (int i = 0; i < 3; i++)
            pixel[i] = tables->level_of_light[step_of(light[i] * factor)];
    }
}

int tone_map(struct tone_mapper *mapper, const AVFrame *tagged, AVFrame *rgba)
{
    if (!mapper->tables || mapper->transfer != tagged->color_trc) {
        if (!mapper->tables && !(mapper->tables = av_malloc(sizeof(*mapper->tables))))
            return AVERROR(ENOMEM);
        mapper->transfer = tagged->color_trc;
        fill_tables(mapper->tables, tagged);
    }
    if (stated_peak(tagged) > 0)
        mapper->stated_peak = stated_peak(tagged);
    const bool knows_peak = tagged->color_trc == AVCOL_TRC_SMPTE2084 && mapper->stated_peak > 0;
    const float nits = knows_peak       ? mapper->stated_peak
                       : is_hdr(tagged) ? HDR_USUAL_PEAK_NITS
                                        : HDR_WHITE_NITS;
    for (int y = 0; y < rgba->height; y++)
        map_row(mapper->tables, tagged, nits / HDR_WHITE_NITS, row_of(rgba, 0, y));
    return 0;
}

void tone_mapper_close(struct tone_mapper *mapper)
{
    av_freep(&mapper->tables);
}
