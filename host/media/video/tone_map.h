/* Brings HDR and wide gamuts into what an ordinary screen shows, which is what nodes expect. */
#ifndef MEDIA_VIDEO_TONE_MAP_H
#define MEDIA_VIDEO_TONE_MAP_H

#include <libavutil/frame.h>
#include <stdbool.h>

/* Start from {0}. */
struct tone_mapper {
    struct tone_tables *tables;
    enum AVColorTransferCharacteristic transfer; /* that they were made for */
    float stated_peak; /* in nits, by the last frame that said; zero if none has */
};

bool is_hdr(const AVFrame *frame);
bool needs_tone_map(const AVFrame *frame);
/* Changes `rgba`, which is RGBA64, from the colours that `tagged` says it has to BT.709's. */
int tone_map(struct tone_mapper *mapper, const AVFrame *tagged, AVFrame *rgba);
void tone_mapper_close(struct tone_mapper *mapper);

#endif
