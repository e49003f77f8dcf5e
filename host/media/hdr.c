#include "media/hdr.h"

#include <math.h>

static const float pq_peak_nits = 10000, hlg_gamma = 1.2F;
/* Light up to this share of white stays as it is, and the rest is pressed into what is left. */
static const float knee = 0.5F;

float hdr_light(enum AVColorTransferCharacteristic transfer, float signal)
{
    if (transfer == AVCOL_TRC_ARIB_STD_B67)
        return signal <= 0.5F ? signal * signal / 3
                              : (expf((signal - 0.55991073F) / 0.17883277F) + 0.28466892F) / 12;
    const float power = powf(signal, 1 / 78.84375F);
    const float ratio = fmaxf(power - 0.8359375F, 0) / (18.8515625F - 18.6875F * power);
    return powf(ratio, 1 / 0.15930176F) * pq_peak_nits / HDR_WHITE_NITS;
}

float hlg_gain(float luminance)
{
    return powf(luminance, hlg_gamma - 1) * HDR_USUAL_PEAK_NITS / HDR_WHITE_NITS;
}

/* Reinhard's curve from the knee on, which brings `peak` to 1. */
float hdr_compression(float light, float peak)
{
    if (light <= knee)
        return 1;
    const float over = (light - knee) / (1 - knee);
    const float most = (peak - knee) / (1 - knee);
    const float pressed = over * (1 + over / (most * most)) / (1 + over);
    return (knee + (1 - knee) * fminf(pressed, 1)) / light;
}
