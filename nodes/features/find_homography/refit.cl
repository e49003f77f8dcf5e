/* Weighted least squares on the distances in the train image, by Gauss-Newton steps that a
 * work-group takes together. Sums have a fixed order, so that results repeat. */

#define REFIT_STEPS 8

#define UNKNOWNS 8

/* The lower triangle of the normal equations, with their right-hand side as one more row. */
#define TERM(row, column) ((row) * ((row) + 1) / 2 + (column))
#define TERMS TERM(UNKNOWNS, UNKNOWNS)
#define FOR_TERMS(row, column)                                                                     \
    UNROLL for (int row = 0; row <= UNKNOWNS; row++)                                               \
        UNROLL for (int column = 0; column < UNKNOWNS; column++) if (column <= row)

typedef struct {
    float shares[TERMS][REFIT_GROUP + 1]; /* the odd length spreads the rows over the banks */
    float sums[TERMS];
} Refit;

/* In thresholds. Four points say little about far ones, so the first steps reach further. */
float refit_reach(int step)
{
    return fmax(3 - 0.5f * step, 1.0f);
}

void add_pair(float *terms, Model model, Pair pair, float weight)
{
    pair = in_frame(model, pair);
    const float3 landed = project(model, pair.xy);
    const float3 near = (float3)(pair.xy, 1) * landed.z;
    const float2 error = pair.zw - landed.xy;
    const float x[] = {near.x, near.y, near.z, 0, 0, 0, -landed.x * near.x, -landed.x * near.y,
                       error.x};
    const float y[] = {0,      0, 0, near.x, near.y, near.z, -landed.y * near.x, -landed.y * near.y,
                       error.y};
    FOR_TERMS (row, column) {
        terms[TERM(row, column)] += weight * (x[row] * x[column] + y[row] * y[column]);
    }
}

/* By Cholesky's method, which solves for the extra row on its way. Not finite if it is singular. */
float8 solve_terms(float *terms)
{
    FOR_TERMS (row, column) {
        float rest = terms[TERM(row, column)];
        UNROLL for (int i = 0; i < UNKNOWNS; i++)
        {
            if (i < column)
                rest -= terms[TERM(row, i)] * terms[TERM(column, i)];
        }
        terms[TERM(row, column)] = row == column ? rsqrt(rest) : rest * terms[TERM(column, column)];
    }
    float step[UNKNOWNS];
    UNROLL for (int row = UNKNOWNS - 1; row >= 0; row--)
    {
        float rest = terms[TERM(UNKNOWNS, row)];
        UNROLL for (int i = 0; i < UNKNOWNS; i++)
        {
            if (i > row)
                rest -= terms[TERM(i, row)] * step[i];
        }
        step[row] = rest * terms[TERM(row, row)];
    }
    return (float8)(step[0], step[1], step[2], step[3], step[4], step[5], step[6], step[7]);
}

/* Sums the first `count` rows of shares. */
void sum_shares(local Refit *refit, int count)
{
    const int term = get_local_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (term < count) {
        float sum = 0;
        _Pragma("unroll 16") for (int i = 0; i < REFIT_GROUP; i++) sum += refit->shares[term][i];
        refit->sums[term] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

Model refit_model(local Refit *refit, Model model, global const Pair *pairs, int count, float reach)
{
    float terms[TERMS] = {0};
    for (int i = get_local_id(0); i < count; i += REFIT_GROUP) {
        const float share = agreement(model, pairs[i], reach);
        if (share > 0)
            add_pair(terms, model, pairs[i], share * share);
    }
    UNROLL for (int i = 0; i < TERMS; i++) refit->shares[i][get_local_id(0)] = terms[i];
    sum_shares(refit, TERMS);
    UNROLL for (int i = 0; i < TERMS; i++) terms[i] = refit->sums[i];
    const float8 step = solve_terms(terms);
    model.entries += all(isfinite(step)) ? step : 0;
    return model;
}

float refit_score(local Refit *refit, Model model, global const Pair *pairs, int count,
                  float threshold)
{
    const int item = get_local_id(0);
    refit->shares[0][item] = score_model(model, pairs, count, item, REFIT_GROUP, threshold);
    sum_shares(refit, 1);
    return refit->sums[0];
}
