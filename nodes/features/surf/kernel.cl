/* Bay, Ess, Tuytelaars and Van Gool, "Speeded-up robust features (SURF)", 2008. */
#define INTEGRAL_TYPE uint
#include "filter/integral.cl"
#include "hessian.cl"

#include "describe.cl"

/* The filter of 9 pixels stands for a bell curve with a sigma of 1.2. */
#define SCALE_PER_SIZE (1.2f / 9)

/* A group for each keypoint. */
kernel void describe_blobs(const Image sums, global const float *responses,
                           global const Octave *octave_table, int octaves, global const ulong *best,
                           global const int *candidate_count, List keypoints, Matrix descriptors)
{
    local Neighbourhood around;
    const int index = get_group_id(0);
    if (get_global_id(0) == 0) {
        *keypoints.count = *descriptors.count = min(*candidate_count, keypoints.capacity);
        *keypoints.found = *descriptors.found = *candidate_count;
    }
    if (index >= *candidate_count)
        return;
    Keypoint blob = blob_of(best[index], responses, octave_table, octaves);
    const float2 centre = (float2)(blob.x, blob.y);
    const float scale = blob.size * SCALE_PER_SIZE;
    const float angle = UPRIGHT ? 0 : find_direction(&around, sums, centre, scale);
    sample_wavelets(&around, sums, centre, scale * (float2)(cos(angle), sin(angle)), WINDOW_SIDE, 1,
                    3.3f);
    sum_cells(&around);
    write_unit_vector(&around, ROW(float, descriptors, index));
    blob.angle = UPRIGHT ? -1 : fmod(degrees(angle) + 360, 360);
    if (get_local_id(0) == 0)
        keypoints.items[index] = blob;
}
