/* What is listed of a track. */
#include "body.cl"

/* Where a track is a frame later if its blob is not seen. */
TrackedBlob coasted(TrackedBlob track)
{
    track.x += track.velocity.x;
    track.y += track.velocity.y;
    track.bounds.xy += track.velocity;
    track.age = add_sat(track.age, 1);
    track.missing = add_sat(track.missing, 1);
    return track;
}

TrackedBlob with_new_velocity(TrackedBlob expected, float2 place, float smoothing)
{
    const float2 surprise = place - (float2)(expected.x, expected.y);
    const bool had_velocity = expected.age > expected.missing;
    expected.velocity += (had_velocity ? 1 - smoothing : 1) * surprise / expected.missing;
    return expected;
}

TrackedBlob seen_as(TrackedBlob track, BLOBS_RECORD blob)
{
    track.x = blob.x;
    track.y = blob.y;
    track.area = blob.area;
    track.bounds = blob.bounds;
#ifdef BLOBS_HAS_ANGLE
    track.angle = blob.angle;
#endif
#ifdef BLOBS_HAS_ELONGATION
    track.elongation = blob.elongation;
#else
    track.elongation = 1;
#endif
    track.missing = 0;
    return track;
}

/* Its angle and elongation stay as they were last seen. */
TrackedBlob seen_at(TrackedBlob track, Outline outline)
{
    track.x = outline.place.x;
    track.y = outline.place.y;
    track.area = convert_int_sat_rte(outline.area);
    track.bounds = (float4)(outline.box.xy + 0.5f, sides_of(outline.box));
    track.missing = 0;
    return track;
}

TrackedBlob seen_inside(TrackedBlob track, Body body, Outline blob)
{
    Outline part = {0};
    part.box = box_within(box_of(body), blob.box);
    part.place = fmin(fmax(body.place, part.box.xy), part.box.zw);
    part.area = fmin(body.area, blob.area);
    track.velocity = body.velocity;
    return seen_at(track, part);
}
