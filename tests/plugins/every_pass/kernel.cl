kernel void add_step(Matrix sums, global const float *weights, float step, int iteration)
{
    const int x = get_global_id(0);
    if (x < sums.columns)
        ROW(float, sums, 0)[x] += weights[iteration % 2] * step;
}
