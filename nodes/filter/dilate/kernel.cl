#define EXTREME fmax
#define START (-INFINITY)

#include "../morphology.cl"
