/* Files, cameras and streams, through FFmpeg. This is a module that the command loads on first
 * use, so that all else runs without FFmpeg. It is built with the command and is no public API. */
#ifndef MEDIA_MEDIA_H
#define MEDIA_MEDIA_H

#include <pinhole/pinhole.h>

#include <stdbool.h>

/* Statuses beyond ph_status. */
enum {
    MEDIA_END = 2,
    MEDIA_NOTICE = 3, /* a live source was lost or is back, or a file is cut short; see error() */
};

struct media_rate {
    int frames, seconds;
};

/* Its text must outlast the reader. */
struct media_source {
    const char *name;         /* a file, a pipe, a camera or a URL */
    const char *const *files; /* in its place, the images of a sequence */
    int file_count;
};

struct media_info {
    bool is_still;
    bool is_pipe;           /* it cannot be read again */
    bool is_live;           /* it never ends, and frames that are not taken in time are dropped */
    struct media_rate rate; /* zero if it has none of its own */
    int64_t frame_count;    /* zero if unknown */
};

struct media_reader;
struct media_writer;

struct media_module {
    /* The message of this thread's last failure. */
    const char *(*error)(void);

    /* Starts decoding on a thread of its own. */
    ph_status (*open_reader)(const struct media_source *source, struct media_reader **reader,
                             struct media_info *info);
    /* Gives the next frame, upright and valid until the next, and its time in seconds.
     * PH_BUSY if none came within `patience` seconds. */
    ph_status (*read)(struct media_reader *reader, double patience, ph_frame *frame, double *time);
    void (*close_reader)(struct media_reader *reader);

    /* These write r8, r16, r32f, rgba8, rgba16 and rgba32f, in the format that the name implies. */
    bool (*is_image_name)(const char *path);
    bool (*is_video_name)(const char *path);
    ph_status (*write_image)(const char *path, const ph_frame *frame);
    /* The video for `name` is written to `path`. */
    ph_status (*open_writer)(const char *name, const char *path, struct media_rate rate,
                             struct media_writer **writer);
    ph_status (*write)(struct media_writer *writer, const ph_frame *frame, double time);
    /* Even after a full disk, the video is playable if a frame reached it. */
    ph_status (*close_writer)(struct media_writer *writer, bool *is_playable);
};

#define MEDIA_ENTRY_POINT "pinhole_media"
PH_EXPORT const struct media_module *pinhole_media(void);

#endif
