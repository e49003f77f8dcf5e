#define REDUCTION REDUCE_MAXIMUM

#include "../morphology.cl"
