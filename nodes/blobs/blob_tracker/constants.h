/* What the plan and the kernels must agree on. */
#ifndef NODES_BLOB_TRACKER_CONSTANTS_H
#define NODES_BLOB_TRACKER_CONSTANTS_H

/* Where a blob is, or where a track is expected. The last three are for tracks. */
typedef struct {
    float4 box; /* left, top, right, bottom */
    float2 place;
    float area;
    float variance; /* of the way from its place to its blob's */
    float2 course;  /* where its listed velocity takes it, which follows a swerve sooner */
    float covered;  /* the largest share of its box that lies in one blob's */
} Outline;

/* The thing that a track follows, which a blob may show in part, or together with others. */
typedef struct {
    float4 reach; /* from its place to the sides of its box */
    float2 place, velocity;
    float2 place_variance, covariance, velocity_variance; /* a Kalman filter for each axis */
    float2 unrest; /* the mean square of the difference between its sides and its blob's */
    float area;
    int sightings; /* frames in which it has had a blob to itself, and was not taken for a piece */
    int merged;    /* frames in which it has shared a blob since it last had one to itself */
    int doubt;     /* rises while the blob that it shares is of the wrong size to hold it */
    int strain;    /* frames in a row in which its pieces have looked like two whole things */
} Body;

#endif
