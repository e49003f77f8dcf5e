/* Writing a video: its frames at their times, and its sound beside them. */
#ifndef MEDIA_VIDEO_WRITER_H
#define MEDIA_VIDEO_WRITER_H

#include "media/video/reader.h"

bool is_video_name(const char *path);

/* As media.h describes them. `sound` stands for that of `video`. */
ph_status video_writer_open(const struct media_video *video, struct video_reader *sound,
                            struct media_writer **writer);
ph_status video_writer_write(struct media_writer *writer, const struct media_frame *frame);
ph_status video_writer_close(struct media_writer *writer, bool *is_playable);

#endif
