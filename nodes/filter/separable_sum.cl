/* A weighted average. The including file has reach_of() and weight_at(). */
#define START 0.0f
#define COMBINE(sum, value, weight) fma(value, (Value)(weight), sum)
#define FINISH(sum, total) ((sum) * (1 / (total)))

#include "separable.cl"
