/* The curves of HDR, which stills and videos share so that one signal looks the same in both. They
 * are those of ITU-R BT.2100, and the level of white is that of BT.2408. */
#ifndef MEDIA_HDR_H
#define MEDIA_HDR_H

#include <libavutil/pixfmt.h>

enum { HDR_WHITE_NITS = 203, HDR_USUAL_PEAK_NITS = 1000 };

/* For PQ, the light as a share of white. For HLG, the scene's light as a share of its peak. */
float hdr_light(enum AVColorTransferCharacteristic transfer, float signal);
/* What takes HLG's scene, at this luminance, to a share of white. */
float hlg_gain(float luminance);
/* What brings light up to `peak` within white. Both are shares of white. */
float hdr_compression(float light, float peak);

#endif
