/* How a body moves and grows. Errors are shares of its size or speed, so that no scale or frame
 * rate is built in. The numbers are fitted to the scenes of tests/nodes/crowds.py. */
#ifndef NODES_BLOB_TRACKER_BODY_CL
#define NODES_BLOB_TRACKER_BODY_CL

#include "outline.cl"

/* Standard deviations of its change of velocity in a frame. */
#define IDLE_SWERVE 0.01f /* of its size */
#define SWERVE 0.07f      /* of its speed */
#define FAST_SWERVE 0.35f /* more of its speed, as that passes its size */
#define LEAST_TILT 0.35f  /* what an upright body has of all that up and down the picture */
#define FIRST_SPEED 0.4f  /* of max_distance, for its first velocity */

/* Standard deviations of a blob's centre. */
#define CENTER_NOISE 0.05f   /* of the body's size */
#define MISFIT_NOISE 0.4f    /* of the difference between their sides */
#define PAIRING_NOISE 0.25f  /* of its size, for a blob that may yet be cut or merged */
#define OUTLIER_NOISE 0.125f /* of the surprise itself, so that a wild one counts for little */

/* The shares of a change of size that it takes up in a frame. Blobs are more often too small. */
#define GROWTH 0.12f
#define SHRINKAGE 0.05f
#define GROWTH_IN_PIECES 0.04f
#define LARGEST_LEAP 3.0f /* in area; more at once is a flash of light or a passing crowd */

#define UNREST_RATE 0.05f /* a frame's weight in that mean */

float size_of(Body body)
{
    return sqrt(body.area) + 1;
}

float4 box_of(Body body)
{
    return body.place.xyxy + body.reach;
}

Outline outline_of_body(Body body)
{
    Outline outline = {0};
    outline.box = box_of(body);
    outline.place = body.place;
    outline.area = body.area;
    outline.variance = (body.place_variance.x + body.place_variance.y) / 2 +
                       squared(PAIRING_NOISE * size_of(body));
    return outline;
}

Body new_body(Outline blob, float max_distance)
{
    Body body = {0};
    body.reach = blob.box - blob.place.xyxy;
    body.place = blob.place;
    body.area = blob.area;
    body.place_variance = squared(CENTER_NOISE * size_of(body));
    body.velocity_variance = squared(FIRST_SPEED * clamp(max_distance, 1.0f, 1e3f));
    body.sightings = 1;
    return body;
}

/* A frame later. */
Body advanced(Body body)
{
    const float size = size_of(body), speed = length(body.velocity);
    const float swerve =
        IDLE_SWERVE * size + speed * (SWERVE + FAST_SWERVE * speed / (size + speed));
    const float2 sides = sides_of(body.reach) + 1;
    const float tilt = clamp(sides.x / sides.y, LEAST_TILT, 1.0f);
    const float2 noise = squared(swerve) * (float2)(1, squared(tilt));
    body.place += body.velocity;
    body.place_variance += 2 * body.covariance + body.velocity_variance + noise / 4;
    body.covariance += body.velocity_variance + noise / 2;
    body.velocity_variance += noise;
    return body;
}

/* After a measure of its place that is `surprise` away and has the variance `noise`. */
Body observed(Body body, float2 surprise, float2 noise)
{
    const float2 total = body.place_variance + noise + squared(OUTLIER_NOISE) * surprise * surprise;
    const float2 gain = body.place_variance / total, velocity_gain = body.covariance / total;
    body.place += gain * surprise;
    body.velocity += velocity_gain * surprise;
    body.velocity_variance = fmax(body.velocity_variance - velocity_gain * body.covariance, 0.0f);
    body.covariance *= 1 - gain;
    body.place_variance *= 1 - gain;
    return body;
}

Body resized(Body body, Outline blob, float growth, float shrinkage)
{
    const float4 reach = blob.box - blob.place.xyxy;
    const float2 change = sides_of(reach) - sides_of(body.reach);
    const float2 rate = {change.x > 0 ? growth : shrinkage, change.y > 0 ? growth : shrinkage};
    const float trust = fmin(LARGEST_LEAP * (body.area + 1) / (blob.area + 1), 1.0f);
    body.reach += (reach - body.reach) * rate.xyxy * trust;
    body.area += (blob.area - body.area) * (blob.area > body.area ? growth : shrinkage) * trust;
    return body;
}

/* A blob that is cut short, or has something stuck to it, has its centre off by half of that. */
Body seen_alone(Body body, Outline blob, bool is_in_pieces)
{
    const float2 misfit = fabs(sides_of(blob.box) - sides_of(body.reach));
    const float2 offset = blob.place - body.place;
    const float2 noise =
        squared(CENTER_NOISE * size_of(body)) + squared(MISFIT_NOISE) * misfit * misfit;
    body = observed(body, offset - clamp(offset, -misfit / 2, misfit / 2), noise);
    body.unrest += (misfit * misfit - body.unrest) * fmax(UNREST_RATE, 1.0f / body.sightings);
    body.merged = body.doubt = 0;
    if (is_in_pieces)
        return resized(body, blob, GROWTH_IN_PIECES, 0);
    return resized(body, blob, fmax(GROWTH, 1.0f / body.sightings), SHRINKAGE);
}

#endif
