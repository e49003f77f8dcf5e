/* One track of a source's sound into a video: copied if the container takes it, and else encoded.
 */
#ifndef MEDIA_VIDEO_SOUND_WRITER_H
#define MEDIA_VIDEO_SOUND_WRITER_H

#include "media/video/formats.h"
#include "media/video/sound_encoder.h"
#include "media/video/soundtrack.h"

struct sound_writer {
    struct sound_tap *tap;
    struct muxer *muxer;
    AVStream *stream;
    double lead_in; /* seconds from the file's start to the timeline's */
    bool is_encoded;
    struct sound_encoder encoder;
    int64_t last_start, last_end; /* in samples, of the last packet that was copied */
};

/* Adds its stream. Set `tap`, `muxer` and `lead_in` first. Close it after a failure too. */
int sound_writer_open(struct sound_writer *writer, const struct container_kind *container);
/* Writes what has come of the sound before `time`, which is the timeline's. */
int sound_writer_advance(struct sound_writer *writer, double time);
/* The same, and ends the track there. `time` may be infinite. */
int sound_writer_finish(struct sound_writer *writer, double time);
void sound_writer_close(struct sound_writer *writer);

#endif
