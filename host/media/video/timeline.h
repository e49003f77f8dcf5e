/* Gives a source's frames times that start at 0 and run on, whatever their stamps do. Stamps start
 * again where recordings were joined, and jump where one was paused. Each such stretch is a part.
 */
#ifndef MEDIA_VIDEO_TIMELINE_H
#define MEDIA_VIDEO_TIMELINE_H

#include "media/media.h"

enum { REMEMBERED_PARTS = 64 };

/* All is in seconds. Start from {usual_duration, closes_gaps}. */
struct timeline {
    double usual_duration;
    bool closes_gaps; /* in other formats, a gap is a picture that is held */
    struct media_span last;
    double last_stamp, first_stamp; /* of the present part */
    double heard_until;             /* the stamp to which sound has run on from the last frame */
    bool must_resume;
    double resume_time;
    int64_t parts;
    double offsets[REMEMBERED_PARTS]; /* from stamps to times */
};

/* `stamp` is NAN and `duration` is zero where the frame has none. */
struct media_span timeline_place(struct timeline *timeline, double stamp, double duration);
/* Where sound goes on, a gap in the pictures is meant. */
void timeline_hear(struct timeline *timeline, double stamp);
/* The next frame starts a part, at `time` or later. */
void timeline_resume(struct timeline *timeline, double time);

static inline double timeline_offset(const struct timeline *timeline, int64_t part)
{
    return timeline->offsets[part % REMEMBERED_PARTS];
}

#endif
