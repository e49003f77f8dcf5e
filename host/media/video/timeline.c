#include "media/video/timeline.h"

#include <math.h>

/* MPEG's streams must have a stamp every 0.7 seconds. */
static const double longest_gap = 1.5;
/* Stamps that go back by less are only out of order. */
static const double largest_slip = 0.25;

static bool starts_a_part(const struct timeline *timeline, double stamp)
{
    const double silence = stamp - fmax(timeline->heard_until, timeline->last_stamp);
    if (timeline->parts == 0 || timeline->must_resume)
        return true;
    if (stamp <= timeline->last_stamp)
        return stamp < timeline->last_stamp - largest_slip || stamp <= timeline->first_stamp;
    return timeline->closes_gaps && silence > longest_gap + timeline->last.duration;
}

struct media_span timeline_place(struct timeline *timeline, double stamp, double duration)
{
    struct media_span *last = &timeline->last;
    stamp = isnan(stamp) ? timeline->last_stamp + last->duration : stamp;
    const bool is_new_part = starts_a_part(timeline, stamp);
    if (is_new_part) {
        const double time = fmax(last->time + last->duration, timeline->resume_time);
        timeline->offsets[timeline->parts++ % REMEMBERED_PARTS] = time - stamp;
        timeline->first_stamp = timeline->heard_until = stamp;
        timeline->must_resume = false;
    }
    const double time = fmax(stamp + timeline_offset(timeline, timeline->parts - 1), last->time);
    if (duration <= 0)
        duration = is_new_part || time == last->time ? timeline->usual_duration : time - last->time;
    timeline->last_stamp = stamp;
    return *last = (struct media_span){time, duration};
}

void timeline_hear(struct timeline *timeline, double stamp)
{
    const double known = fmax(timeline->heard_until, timeline->last_stamp);
    if (timeline->parts == 0 || (stamp > known && stamp < known + longest_gap))
        timeline->heard_until = stamp;
}

void timeline_resume(struct timeline *timeline, double time)
{
    timeline->must_resume = true;
    timeline->resume_time = time;
}
