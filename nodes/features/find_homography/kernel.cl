/* RANSAC (Fischler and Bolles, 1981) with every sample tried at once. The best of each part of the
 * samples is refitted, and only then are the parts compared, after Chum, Matas and Kittler,
 * "Locally optimized RANSAC", 2003. */
#include "model.cl"
#include "refit.cl"
#include "scan.cl"

/* As in node.c. */
#define SCORE_GROUP 256
#define SCORE_LANES 16
#define PARTS 32

/* Far beyond any image, and small enough to square. */
#define FARTHEST 1e7f

/* NaN for a match that cannot be used, which then agrees with nothing. */
Pair pair_of(Match match, QUERY_LIST query, TRAIN_LIST train, int image)
{
    if ((uint)match.query >= (uint)*query.count || (uint)match.train >= (uint)*train.count ||
        (image >= 0 && match.image != image))
        return NAN;
    const Pair pair = (Pair)(query.items[match.query].x, query.items[match.query].y,
                             train.items[match.train].x, train.items[match.train].y);
    return all(fabs(pair) < FARTHEST) ? pair : NAN;
}

/* One group, here and in choose_model(): matches are few. */
kernel void gather_pairs(const List query, const List train, const List matches, int image,
                         global float4 *pairs, global int *pair_count)
{
    local int space[SCAN_SPACE];
    int count = 0;
    for (int start = 0; start < *matches.count; start += SCAN_GROUP) {
        const int index = start + get_local_id(0);
        const Pair pair =
            index < *matches.count ? pair_of(matches.items[index], query, train, image) : NAN;
        const Scan place = group_scan(!isnan(pair.x), space);
        if (!isnan(pair.x))
            pairs[count + place.before] = pair;
        count += place.total;
    }
    if (get_local_id(0) == 0)
        *pair_count = count;
}

/* A few work-items share each sample. */
kernel void score_samples(global const float4 *pairs, global const int *pair_count, float threshold,
                          int seed, global float *scores)
{
    local float shares[SCORE_GROUP];
    const int item = get_local_id(0);
    const int sample = get_global_id(0) / SCORE_LANES;
    const Model model = model_of_sample(pairs, *pair_count, sample, seed);
    shares[item] =
        score_model(model, pairs, *pair_count, item % SCORE_LANES, SCORE_LANES, threshold);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item % SCORE_LANES == 0) {
        float score = 0;
        for (int lane = 0; lane < SCORE_LANES; lane++)
            score += shares[item + lane];
        scores[sample] = score;
    }
}

/* Of every `step`th from `first` on; the earliest of equals. */
int highest_score(global const float *scores, int first, int step, int count)
{
    int best = first;
    float highest = -1;
    _Pragma("unroll 8") for (int i = first; i < count; i += step)
    {
        best = scores[i] > highest ? i : best;
        highest = fmax(highest, scores[i]);
    }
    return best;
}

/* A group for each part. */
kernel void refit_best(global const float4 *pairs, global const int *pair_count, float threshold,
                       int seed, global const float *scores, int iterations, global Model *models,
                       global float *model_scores)
{
    local Refit refit;
    const int part = get_group_id(0);
    const int sample = highest_score(scores, part, PARTS, iterations);
    Model model = model_of_sample(pairs, *pair_count, sample, seed);
    for (int step = 0; step < REFIT_STEPS; step++)
        model = refit_model(&refit, model, pairs, *pair_count, refit_reach(step) * threshold);
    const float score = refit_score(&refit, model, pairs, *pair_count, threshold);
    if (get_local_id(0) == 0) {
        models[part] = model;
        model_scores[part] = score;
    }
}

kernel void choose_model(const List query, const List train, const List matches, int image,
                         float threshold, int min_inliers, int iterations,
                         global const Model *models, global const float *model_scores,
                         global float *homography, List inliers, global int *found)
{
    local int space[SCAN_SPACE];
    const Model model = models[highest_score(model_scores, 0, 1, min(iterations, PARTS))];
    int count = 0;
    for (int start = 0; start < *matches.count; start += SCAN_GROUP) {
        const int index = start + get_local_id(0);
        const bool agrees =
            index < *matches.count &&
            agreement(model, pair_of(matches.items[index], query, train, image), threshold) > 0;
        const Scan place = group_scan(agrees, space);
        if (agrees)
            inliers.items[count + place.before] = matches.items[index];
        count += place.total;
    }
    if (get_local_id(0) == 0) {
        const bool is_found = count >= min_inliers;
        const Mat3 matrix = is_found ? matrix_of(model) : mat3(1, 0, 0, 0, 1, 0, 0, 0, 1);
        UNROLL for (int i = 0; i < 9; i++) homography[i] = matrix.at[i];
        *inliers.count = *inliers.found = is_found ? count : 0;
        *found = is_found;
    }
}
