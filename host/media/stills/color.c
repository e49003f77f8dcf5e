#include "media/stills/color.h"

#include "base/error.h"
#include "media/hdr.h"

#include <lcms2.h>
#include <libavutil/csp.h>
#include <math.h>

static cmsToneCurve *srgb_curve(void)
{
    enum { IEC_61966_2_1 = 4 };
    const double parameters[] = {2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
    return cmsBuildParametricToneCurve(NULL, IEC_61966_2_1, parameters);
}

/* A profile has a curve for each channel, so here each is taken as if it were a grey. */
static cmsToneCurve *tone_mapping_curve(int transfer)
{
    enum { STEPS = 1024 };
    /* A still's own peak is not read, so all that its curve can hold is kept apart. */
    const float peak = transfer == AVCOL_TRC_ARIB_STD_B67 ? hlg_gain(1) : hdr_light(transfer, 1);
    float table[STEPS];
    for (int i = 0; i < STEPS; i++) {
        float light = hdr_light(transfer, (float)i / (STEPS - 1));
        light *= transfer == AVCOL_TRC_ARIB_STD_B67 ? hlg_gain(light) : 1;
        table[i] = light * hdr_compression(light, peak);
    }
    return cmsBuildTabulatedToneCurveFloat(NULL, STEPS, table);
}

/* Viewers show the curves of SDR video as if they were sRGB's. */
static cmsToneCurve *curve_of(int transfer)
{
    switch (transfer) {
    case AVCOL_TRC_LINEAR: return cmsBuildGamma(NULL, 1);
    case AVCOL_TRC_SMPTE2084:
    case AVCOL_TRC_ARIB_STD_B67: return tone_mapping_curve(transfer);
    default: return srgb_curve();
    }
}

static cmsCIExyY chromaticity(AVCIExy point)
{
    return (cmsCIExyY){av_q2d(point.x), av_q2d(point.y), 1};
}

static cmsHPROFILE profile_of_codes(int primaries, int transfer, bool is_grey)
{
    const AVColorPrimariesDesc *known = av_csp_primaries_desc_from_id(primaries);
    known = known ? known : av_csp_primaries_desc_from_id(AVCOL_PRI_BT709);
    const cmsCIExyY white = chromaticity(known->wp);
    const cmsCIExyYTRIPLE corners = {chromaticity(known->prim.r), chromaticity(known->prim.g),
                                     chromaticity(known->prim.b)};
    cmsToneCurve *curve = curve_of(transfer);
    if (!curve)
        return NULL;
    cmsHPROFILE profile =
        is_grey ? cmsCreateGrayProfile(cmsD50_xyY(), curve)
                : cmsCreateRGBProfile(&white, &corners, (cmsToneCurve *[]){curve, curve, curve});
    cmsFreeToneCurve(curve);
    return profile;
}

/* Little CMS's word for a layout. */
static cmsUInt32Number layout_of(int colors, bool has_alpha, enum sample sample)
{
    const int space = colors == 1 ? PT_GRAY : colors == 3 ? PT_RGB : PT_CMYK;
    return COLORSPACE_SH(space) | CHANNELS_SH(colors) | EXTRA_SH(has_alpha) |
           BYTES_SH(sample_bytes(sample)) | FLOAT_SH(sample == SAMPLE_F32);
}

static cmsHTRANSFORM new_transform(cmsHPROFILE from, cmsUInt32Number from_layout, cmsHPROFILE to,
                                   cmsUInt32Number to_layout, cmsUInt32Number flags)
{
    /* Ink's darkest black is grey beside a screen's. */
    flags |= T_COLORSPACE(from_layout) == PT_CMYK ? cmsFLAGS_BLACKPOINTCOMPENSATION : 0;
    return cmsCreateTransform(from, from_layout, to, to_layout, INTENT_RELATIVE_COLORIMETRIC,
                              flags | cmsFLAGS_COPY_ALPHA);
}

/* There are dozens of sRGB profiles, which differ in their rounding. So this tries colours, and
 * compares them as light, since the curve near black would magnify that rounding. */
static bool is_srgb(cmsHPROFILE profile, int colors)
{
    enum { STEPS = 16, MIXTURES = 7 };
    const float tolerance = 0.003F;
    const cmsUInt32Number layout = layout_of(colors, false, SAMPLE_F32);
    cmsHPROFILE linear = profile_of_codes(AVCOL_PRI_BT709, AVCOL_TRC_LINEAR, colors == 1);
    cmsHTRANSFORM transform = linear ? new_transform(profile, layout, linear, layout, 0) : NULL;
    cmsToneCurve *curve = srgb_curve();
    bool is_same = transform && curve;
    for (int i = 0; is_same && i < STEPS * MIXTURES; i++) {
        const int mixture = i % MIXTURES + 1;
        const int step = i / MIXTURES + 1;
        float color[3];
        float light[3];
        for (int channel = 0; channel < 3; channel++)
            color[channel] = mixture >> channel & 1 ? (float)step / STEPS : 0;
        cmsDoTransform(transform, color, light, 1);
        for (int channel = 0; channel < colors; channel++)
            is_same &=
                fabsf(light[channel] - cmsEvalToneCurveFloat(curve, color[channel])) < tolerance;
    }
    if (transform)
        cmsDeleteTransform(transform);
    cmsFreeToneCurve(curve);
    cmsCloseProfile(linear);
    return is_same;
}

/* NULL if there is nothing to convert, or nothing to convert it by. */
static cmsHTRANSFORM transform_to_srgb(const struct tags *tags, int colors, bool has_alpha,
                                       enum sample sample)
{
    cmsHPROFILE own = tags->profile
                          ? cmsOpenProfileFromMem(tags->profile, tags->profile_size)
                          : profile_of_codes(tags->primaries, tags->transfer, colors == 1);
    cmsHPROFILE srgb = profile_of_codes(AVCOL_PRI_BT709, AVCOL_TRC_IEC61966_2_1, colors == 1);
    cmsHTRANSFORM transform = NULL;
    /* The shortcut for 16 bits is a coarse table, which is several 8-bit levels off in shadows. */
    if (own && srgb && (tags->is_cmyk || !is_srgb(own, colors)))
        transform = new_transform(own, layout_of(colors, has_alpha, sample), srgb,
                                  layout_of(colors == 1 ? 1 : 3, has_alpha, sample),
                                  sample == SAMPLE_U16 ? cmsFLAGS_NOOPTIMIZE : 0);
    cmsCloseProfile(own);
    cmsCloseProfile(srgb);
    return transform;
}

static float level_at(const struct picture *picture, const void *row, int at)
{
    return picture->sample == SAMPLE_U8    ? (float)((const uint8_t *)row)[at] / UINT8_MAX
           : picture->sample == SAMPLE_U16 ? (float)((const uint16_t *)row)[at] / UINT16_MAX
                                           : ((const float *)row)[at];
}

/* With no profile, each ink is taken to hold back its share of one colour, and black of all. */
static void mix_inks(const struct picture *inks, const struct picture *colors)
{
    struct picture pixel = *colors;
    pixel.width = 1;
    for (int y = 0; y < inks->height; y++) {
        const void *row = picture_row(inks, y);
        for (int x = 0; x < inks->width; x++) {
            const int at = x * inks->channels;
            float rgba[4] = {[3] = inks->channels > 4 ? level_at(inks, row, at + 4) : 1};
            for (int i = 0; i < 3; i++)
                rgba[i] = (1 - level_at(inks, row, at + i)) * (1 - level_at(inks, row, at + 3));
            pixel.pixels =
                colors->pixels + (ptrdiff_t)x * pixel.channels * sample_bytes(pixel.sample);
            picture_store_row(&pixel, y, rgba);
        }
    }
}

ph_status color_to_srgb(struct picture *picture, const struct tags *tags)
{
    const bool is_tagged = tags->profile || tags->primaries || tags->transfer;
    if ((!is_tagged && !tags->is_cmyk) || tags->is_vectors || picture->sample == SAMPLE_I32)
        return PH_OK;
    const int colors = tags->is_cmyk ? 4 : picture->channels < 3 ? 1 : 3;
    cmsHTRANSFORM transform =
        transform_to_srgb(tags, colors, picture->channels > colors, picture->sample);
    if (!transform && !tags->is_cmyk)
        return PH_OK;
    struct picture next = {picture->width, picture->height, picture->channels - tags->is_cmyk,
                           .sample = picture->sample};
    const ph_status status = picture_allocate(&next);
    for (int y = 0; status == PH_OK && transform && y < picture->height; y++)
        cmsDoTransform(transform, picture_row(picture, y), picture_row(&next, y), picture->width);
    if (status == PH_OK && !transform)
        mix_inks(picture, &next);
    if (transform)
        cmsDeleteTransform(transform);
    picture_replace(picture, &next);
    return status;
}
