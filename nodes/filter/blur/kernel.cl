int reach_of(int radius, float sigma)
{
    return radius;
}

float weight_at(int distance, float sigma)
{
    return 1;
}

#include "../separable_sum.cl"
